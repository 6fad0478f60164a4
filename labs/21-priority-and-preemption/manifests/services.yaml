apiVersion: v1
kind: Namespace
metadata:
  name: finance
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: payments
  namespace: finance
spec:
  replicas: 1
  selector:
    matchLabels:
      app: payments
  template:
    metadata:
      labels:
        app: payments
    spec:
      priorityClassName: business-critical
      containers:
        - name: payments
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 1500m
              memory: 512Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: previews
  namespace: finance
spec:
  replicas: 2
  selector:
    matchLabels:
      app: previews
  template:
    metadata:
      labels:
        app: previews
    spec:
      priorityClassName: can-wait
      containers:
        - name: previews
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: '1'
              memory: 256Mi
