apiVersion: apps/v1
kind: Deployment
metadata:
  name: importer
  namespace: fulfilment
spec:
  replicas: 1
  selector:
    matchLabels:
      app: importer
  template:
    metadata:
      labels:
        app: importer
      annotations:
        sim.schedlab.test/cpu-usage: 1100m
        sim.schedlab.test/memory-usage: 400Mi
    spec:
      containers:
        - name: importer
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 1200m
              memory: 512Mi
