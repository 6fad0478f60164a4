apiVersion: v1
kind: Node
metadata:
  name: control-plane
spec:
  unschedulable: true
---
apiVersion: v1
kind: Node
metadata:
  name: node-01
spec:
  unschedulable: true
---
apiVersion: v1
kind: Node
metadata:
  name: node-02
spec:
  unschedulable: true
---
apiVersion: v1
kind: Node
metadata:
  name: node-03
spec:
  unschedulable: true
---
apiVersion: v1
kind: Node
metadata:
  name: node-04
spec:
  unschedulable: true
