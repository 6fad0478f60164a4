apiVersion: apps/v1
kind: Deployment
metadata:
  name: articles
  namespace: newsroom
  annotations:
    kubernetes.io/change-cause: r42, security fix
spec:
  template:
    metadata:
      labels:
        release: r42
