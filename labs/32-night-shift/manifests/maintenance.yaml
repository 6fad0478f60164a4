apiVersion: v1
kind: Node
metadata:
  name: node-01
spec:
  unschedulable: true
