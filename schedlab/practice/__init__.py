"""What a learner has mastered and needs next, worked out from their labs, drills and exams."""
