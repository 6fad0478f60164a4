"""Where a lab runs. Internal: the public surface is `schedlab.Lab` and the command line."""
