"""One reading of a cluster, and whether it is about to change. Nothing here does I/O."""
