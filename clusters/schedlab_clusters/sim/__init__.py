"""The simulator: Kubernetes' real control plane, with Python playing the machines and the cloud."""
