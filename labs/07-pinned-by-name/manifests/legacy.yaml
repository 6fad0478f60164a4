apiVersion: v1
kind: Namespace
metadata:
  name: legacy
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: legacy
spec:
  replicas: 2
  selector:
    matchLabels:
      app: gateway
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 1
  template:
    metadata:
      labels:
        app: gateway
    spec:
      nodeName: node-01
      containers:
        - name: gateway
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 800m
              memory: 256Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reports
  namespace: legacy
spec:
  replicas: 1
  selector:
    matchLabels:
      app: reports
  template:
    metadata:
      labels:
        app: reports
    spec:
      nodeName: node-00
      containers:
        - name: reports
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
