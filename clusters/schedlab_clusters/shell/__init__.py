"""The one sandboxed shell, over files in memory. A node's console, a container's command and `kubectl exec` use it."""
