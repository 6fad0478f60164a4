apiVersion: v1
kind: Namespace
metadata:
  name: cards
---
apiVersion: v1
kind: Namespace
metadata:
  name: risk
