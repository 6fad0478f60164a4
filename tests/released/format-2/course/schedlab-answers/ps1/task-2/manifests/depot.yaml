apiVersion: v1
kind: Namespace
metadata:
  name: depot
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dispatch
  namespace: depot
spec:
  replicas: 4
  selector:
    matchLabels:
      app: dispatch
  template:
    metadata:
      labels:
        app: dispatch
    spec:
      containers:
        - name: dispatch
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 1500m
              memory: 256Mi
