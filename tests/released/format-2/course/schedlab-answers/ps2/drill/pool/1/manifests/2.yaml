apiVersion: v1
kind: Node
metadata:
  name: apps-03
spec:
  unschedulable: true
