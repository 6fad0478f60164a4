apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      nodeSelector:
        disk: SSD
      containers:
        - name: web
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
