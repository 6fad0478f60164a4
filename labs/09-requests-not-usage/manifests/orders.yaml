apiVersion: v1
kind: Namespace
metadata:
  name: fulfilment
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
  namespace: fulfilment
spec:
  replicas: 4
  selector:
    matchLabels:
      app: orders
  template:
    metadata:
      labels:
        app: orders
      annotations:
        sim.schedlab.test/cpu-usage: 120m
        sim.schedlab.test/memory-usage: 180Mi
    spec:
      containers:
        - name: orders
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 900m
              memory: 256Mi
