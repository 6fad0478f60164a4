apiVersion: v1
kind: Node
metadata:
  name: node-02
spec:
  unschedulable: true
