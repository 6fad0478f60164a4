apiVersion: v1
kind: Namespace
metadata:
  name: office
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notes
  namespace: office
spec:
  replicas: 1
  selector:
    matchLabels:
      app: notes
  template:
    metadata:
      labels:
        app: notes
    spec:
      containers:
        - name: notes
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
