apiVersion: v1
kind: Namespace
metadata:
  name: tickets
---
apiVersion: v1
kind: Pod
metadata:
  name: hotfix
  namespace: tickets
spec:
  containers:
    - name: hotfix
      image: nginx:1.29-alpine
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: box-office
  namespace: tickets
spec:
  replicas: 2
  selector:
    matchLabels:
      app: box-office
  template:
    metadata:
      labels:
        app: box-office
    spec:
      containers:
        - name: box-office
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reports
  namespace: tickets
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
      schedulerName: night-scheduler
      containers:
        - name: reports
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
