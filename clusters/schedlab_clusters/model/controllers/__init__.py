"""What the controllers of workloads do next."""
