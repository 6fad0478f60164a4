apiVersion: v1
kind: Namespace
metadata:
  name: studio
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: renderer
  namespace: studio
spec:
  replicas: 6
  selector:
    matchLabels:
      app: renderer
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 50%
  template:
    metadata:
      labels:
        app: renderer
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: topology.kubernetes.io/zone
                    operator: In
                    values:
                      - zone-a
                  - key: compliance
                    operator: In
                    values:
                      - general
      containers:
        - name: renderer
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 1100m
              memory: 512Mi
