"""The instructor's live board. It holds what learners' own computers say, so nothing on it is a grade."""
