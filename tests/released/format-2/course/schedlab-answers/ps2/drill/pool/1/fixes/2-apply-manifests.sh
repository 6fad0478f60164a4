kubectl apply -f - <<'END'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: item-shop
  namespace: social
spec:
  replicas: 1
  selector:
    matchLabels:
      app: item-shop
  template:
    metadata:
      labels:
        app: item-shop
      annotations:
        release: 6.37.0
    spec:
      containers:
      - name: item-shop
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 1500m
            memory: 2Gi
          limits:
            memory: 4Gi
      tolerations:
      - key: pixel.test/reserved
        operator: Equal
        value: regulated
        effect: NoSchedule
      nodeSelector:
        pool: regulated
END
