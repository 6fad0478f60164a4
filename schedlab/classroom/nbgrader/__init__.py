"""An assignment's notebook, and what runs it inside nbgrader."""
