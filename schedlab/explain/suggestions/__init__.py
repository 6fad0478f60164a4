"""Near misses and suggestions: the part of an explanation that gives the answer away."""
