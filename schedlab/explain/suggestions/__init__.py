"""Near misses and suggestions: the part of an explanation that reveals the answer."""
