apiVersion: v1
kind: Namespace
metadata:
  name: gallery
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: albums
  namespace: gallery
spec:
  replicas: 2
  selector:
    matchLabels:
      app: albums
  template:
    metadata:
      labels:
        app: albums
      annotations:
        sim.schedlab.test/cpu-usage: '2'
        sim.schedlab.test/memory-usage: 3Gi
    spec:
      containers:
        - name: albums
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 2600m
              memory: 4Gi
