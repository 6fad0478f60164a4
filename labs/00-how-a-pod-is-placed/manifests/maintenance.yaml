apiVersion: v1
kind: Node
metadata:
  name: node-03
spec:
  unschedulable: true
