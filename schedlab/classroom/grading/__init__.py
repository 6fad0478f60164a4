"""Batch grading: from what was handed in to the file that an LMS imports."""
