apiVersion: apps/v1
kind: Deployment
metadata:
  name: appointments
  namespace: pharmacy
spec:
  replicas: 2
  selector:
    matchLabels:
      app: appointments
  template:
    metadata:
      labels:
        app: appointments
      annotations:
        release: 8.18.0
    spec:
      containers:
      - name: appointments
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 100m
            memory: 384Mi
        env:
        - name: REGION
          valueFrom:
            configMapKeyRef:
              name: appointments-config
              key: REGION
