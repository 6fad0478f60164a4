apiVersion: v1
kind: Namespace
metadata:
  name: ticketing
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: queue-page
  namespace: ticketing
spec:
  replicas: 2
  selector:
    matchLabels:
      app: queue-page
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 1
  template:
    metadata:
      labels:
        app: queue-page
      annotations:
        sim.schedlab.test/cpu-usage: 100m
        sim.schedlab.test/memory-usage: 90Mi
    spec:
      nodeSelector:
        pool: front
      containers:
        - name: queue-page
          image: nginx:1.29-alpine
