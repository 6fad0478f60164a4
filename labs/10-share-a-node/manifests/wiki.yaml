apiVersion: v1
kind: Namespace
metadata:
  name: intranet
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
  namespace: intranet
spec:
  replicas: 3
  selector:
    matchLabels:
      app: wiki
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: wiki
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
        - name: warm-cache
          image: nginx:1.29-alpine
          command:
            - echo
            - warmed
          resources:
            requests:
              cpu: '2'
              memory: 3Gi
        - name: log-shipper
          image: nginx:1.29-alpine
          restartPolicy: Always
          command:
            - sh
            - -c
            - while true; do sleep 1; done
          resources:
            requests:
              cpu: 200m
              memory: 128Mi
      containers:
        - name: wiki
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
