apiVersion: apps/v1
kind: Deployment
metadata:
  name: delay-model
  namespace: revenue
spec:
  replicas: 2
  selector:
    matchLabels:
      app: delay-model
  template:
    metadata:
      labels:
        app: delay-model
      annotations:
        release: 9.22.0
    spec:
      containers:
      - name: delay-model
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 1500m
            memory: 3Gi
          limits:
            memory: 3Gi
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: brambleway.test/pool
                operator: In
                values:
                - shared
