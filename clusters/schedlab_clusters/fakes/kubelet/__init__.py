"""What a kubelet does, without any container: it keeps its Node, admits pods and reports their lives."""
