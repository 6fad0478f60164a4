"""What a laptop lacks, simulated in Python: kubelets, node groups and the autoscaler."""
