"""What a learner did to a cluster, in a form that can be done again to a fresh one. Nothing here does I/O."""
