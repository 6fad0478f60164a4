"""The picture of the cluster: live in a notebook, and as text in a terminal."""
