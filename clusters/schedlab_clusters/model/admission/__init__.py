"""What the API server adds to a new pod, and why it refuses one."""
