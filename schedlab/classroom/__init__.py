"""Assignments: making them for nbgrader, handing them in, and grading them."""
