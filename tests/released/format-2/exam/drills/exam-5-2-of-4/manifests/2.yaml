apiVersion: v1
kind: Node
metadata:
  name: shared-3
spec:
  unschedulable: true
