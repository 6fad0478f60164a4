"""What a kubelet decides about its pods: which it admits, stops, evicts and resizes."""
