apiVersion: v1
kind: Namespace
metadata:
  name: photos
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: thumbnailer
  namespace: photos
spec:
  replicas: 3
  selector:
    matchLabels:
      app: thumbnailer
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 50%
  template:
    metadata:
      labels:
        app: thumbnailer
      annotations:
        sim.schedlab.test/cpu-usage: 1100m
        sim.schedlab.test/memory-usage: 1500Mi
    spec:
      tolerations:
        - key: dedicated
          value: analytics
          effect: NoSchedule
      containers:
        - name: thumbnailer
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 1200m
              memory: 40Gi
