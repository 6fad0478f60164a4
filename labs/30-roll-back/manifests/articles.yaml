apiVersion: v1
kind: Namespace
metadata:
  name: newsroom
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: articles
  namespace: newsroom
  annotations:
    kubernetes.io/change-cause: r41, first release on this cluster
spec:
  replicas: 3
  selector:
    matchLabels:
      app: articles
  template:
    metadata:
      labels:
        app: articles
        release: r41
    spec:
      containers:
        - name: articles
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
