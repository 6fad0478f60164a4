apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledger-db
  namespace: records
spec:
  replicas: 1
  selector:
    matchLabels:
      app: ledger-db
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: ledger-db
    spec:
      nodeSelector:
        topology.kubernetes.io/zone: zone-b
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: ledger-data
      containers:
        - name: ledger-db
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 500m
              memory: 1Gi
          volumeMounts:
            - name: data
              mountPath: /data
