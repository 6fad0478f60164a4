"""The lab's `ssh`: a thin client of a node's console, which runs in the supervisor."""
