"""The simulated components: what a laptop lacks, played in Python."""
