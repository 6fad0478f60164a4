"""What a learner did to a cluster, in a form that can be replayed on a new one. Nothing here does I/O."""
