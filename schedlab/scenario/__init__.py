"""Labs as folders: which there are, and each one's scenario.yaml, manifests, fixes and non-fixes."""
