"""A kubelet without containers: it updates its Node, admits pods and reports their status."""
