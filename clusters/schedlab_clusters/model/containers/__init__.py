"""What a pod's containers do once a kubelet has admitted it."""
