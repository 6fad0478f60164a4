apiVersion: apps/v1
kind: Deployment
metadata:
  name: timeseries
  namespace: metrics-store
spec:
  replicas: 4
