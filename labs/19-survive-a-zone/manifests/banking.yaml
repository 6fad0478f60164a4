apiVersion: v1
kind: Namespace
metadata:
  name: banking
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: accounts
  namespace: banking
spec:
  replicas: 6
  selector:
    matchLabels:
      app: accounts
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 50%
  template:
    metadata:
      labels:
        app: accounts
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels:
              app: accounts
      containers:
        - name: accounts
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
