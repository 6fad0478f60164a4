apiVersion: apps/v1
kind: Deployment
metadata:
  name: articles
  namespace: newsroom
  annotations:
    kubernetes.io/change-cause: r43, larger page cache
spec:
  template:
    metadata:
      labels:
        release: r43
    spec:
      containers:
        - name: articles
          resources:
            requests:
              memory: 256Gi
