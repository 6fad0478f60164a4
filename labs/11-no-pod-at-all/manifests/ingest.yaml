apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingest
  namespace: team-blue
spec:
  replicas: 4
  selector:
    matchLabels:
      app: ingest
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: ingest
    spec:
      containers:
        - name: ingest
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 400m
              memory: 128Mi
            limits:
              memory: 1Gi
