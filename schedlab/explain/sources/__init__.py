"""Where objects come from outside a lab: a dump, or a cluster of the user's own."""
