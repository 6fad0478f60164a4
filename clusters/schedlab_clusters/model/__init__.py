"""Each rule of Kubernetes that schedlab predicts, written once. Nothing here does I/O or reads a clock."""
