"""Adds labs to a course, in the form that students get."""
