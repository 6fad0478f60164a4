"""A timed set of labs, in the manner of the CKA."""
