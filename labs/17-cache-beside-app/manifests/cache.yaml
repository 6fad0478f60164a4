apiVersion: v1
kind: Namespace
metadata:
  name: caching
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: page-cache
  namespace: caching
spec:
  replicas: 2
  selector:
    matchLabels:
      app: page-cache
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 50%
  template:
    metadata:
      labels:
        app: page-cache
    spec:
      containers:
        - name: page-cache
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
