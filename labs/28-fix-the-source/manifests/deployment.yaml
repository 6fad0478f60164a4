apiVersion: apps/v1
kind: Deployment
metadata:
  name: quotes
  namespace: trading
spec:
  replicas: 2
  selector:
    matchLabels:
      app: quotes
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 50%
  template:
    metadata:
      labels:
        app: quotes
    spec:
      nodeSelector:
        pool: blue-pool
      containers:
        - name: quotes
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
