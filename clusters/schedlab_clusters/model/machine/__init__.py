"""What is under a simulated kubelet: the machine's files and services. Nothing here runs what a learner wrote."""
