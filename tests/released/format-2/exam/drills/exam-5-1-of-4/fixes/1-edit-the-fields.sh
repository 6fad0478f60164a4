kubectl apply -f - <<'END'
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
  namespace: cards
spec:
  selector:
    matchLabels:
      app: log-shipper
  template:
    metadata:
      labels:
        app: log-shipper
      annotations:
        release: 6.16.0
    spec:
      containers:
      - name: log-shipper
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 20m
            memory: 96Mi
          limits:
            memory: 96Mi
      tolerations:
      - key: dedicated
        operator: Exists
END
