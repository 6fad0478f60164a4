"""What runs inside nbgrader's own process. Each plug-in leaves notebooks that are not schedlab's to nbgrader."""
