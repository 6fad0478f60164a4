"""The simulator: Kubernetes' real control plane, with Python simulating the machines and the cloud."""
