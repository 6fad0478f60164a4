"""A timed set of labs, in the style of the CKA."""
