apiVersion: v1
kind: Node
metadata:
  name: apps-1
spec:
  unschedulable: false
---
apiVersion: v1
kind: Node
metadata:
  name: apps-2
spec:
  unschedulable: false
---
apiVersion: v1
kind: Node
metadata:
  name: apps-3
spec:
  unschedulable: false
---
apiVersion: v1
kind: Node
metadata:
  name: control-plane
spec:
  unschedulable: false
