apiVersion: v1
kind: Namespace
metadata:
  name: metrics-store
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: timeseries
  namespace: metrics-store
spec:
  replicas: 2
  selector:
    matchLabels:
      app: timeseries
  template:
    metadata:
      labels:
        app: timeseries
    spec:
      nodeSelector:
        disk: nvme
      containers:
        - name: timeseries
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
