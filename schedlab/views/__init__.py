"""How briefs, results and lists look, in a terminal and in a notebook."""
