"""Reads objects from outside a lab: from a dump, or from a cluster in the user's kubeconfig."""
