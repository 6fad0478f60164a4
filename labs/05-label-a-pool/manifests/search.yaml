apiVersion: v1
kind: Namespace
metadata:
  name: search
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: indexer
  namespace: search
spec:
  replicas: 2
  selector:
    matchLabels:
      app: indexer
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 50%
  template:
    metadata:
      labels:
        app: indexer
    spec:
      containers:
        - name: indexer
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
