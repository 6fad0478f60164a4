"""A bell, as the smallest part that has a command, a step, a share of the snapshot and something to wait for."""
