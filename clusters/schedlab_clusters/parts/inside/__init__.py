"""What happens inside containers: `kubectl exec` and `attach`, the record of it, and the files on disks."""
