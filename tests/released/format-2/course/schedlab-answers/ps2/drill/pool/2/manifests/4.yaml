apiVersion: v1
kind: Node
metadata:
  name: control-plane
spec:
  unschedulable: false
---
apiVersion: v1
kind: Node
metadata:
  name: node-01
spec:
  unschedulable: false
---
apiVersion: v1
kind: Node
metadata:
  name: node-02
spec:
  unschedulable: false
---
apiVersion: v1
kind: Node
metadata:
  name: node-03
spec:
  unschedulable: false
