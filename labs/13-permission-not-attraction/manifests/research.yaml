apiVersion: v1
kind: Namespace
metadata:
  name: research
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
  namespace: research
spec:
  replicas: 2
  selector:
    matchLabels:
      app: trainer
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 50%
  template:
    metadata:
      labels:
        app: trainer
    spec:
      tolerations:
        - key: dedicated
          value: training
          effect: NoSchedule
      containers:
        - name: trainer
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 500m
              memory: 1Gi
