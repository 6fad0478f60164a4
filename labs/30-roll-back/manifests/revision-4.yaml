apiVersion: apps/v1
kind: Deployment
metadata:
  name: articles
  namespace: newsroom
  annotations:
    kubernetes.io/change-cause: r43, try the large nodes
spec:
  template:
    metadata:
      labels:
        release: r43
    spec:
      nodeSelector:
        size: large
