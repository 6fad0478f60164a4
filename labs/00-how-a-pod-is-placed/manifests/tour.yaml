apiVersion: v1
kind: Namespace
metadata:
  name: tour
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: warm-up
  namespace: tour
spec:
  replicas: 1
  selector:
    matchLabels:
      app: warm-up
  template:
    metadata:
      labels:
        app: warm-up
    spec:
      containers:
        - name: warm-up
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 500m
              memory: 256Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: big-eater
  namespace: tour
spec:
  replicas: 1
  selector:
    matchLabels:
      app: big-eater
  template:
    metadata:
      labels:
        app: big-eater
    spec:
      containers:
        - name: big-eater
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: '6'
              memory: 1Gi
