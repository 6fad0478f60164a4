kubectl apply -f - <<'END'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: basket
  namespace: orders
spec:
  replicas: 1
  selector:
    matchLabels:
      app: basket
  template:
    metadata:
      labels:
        app: basket
      annotations:
        release: 5.37.0
    spec:
      containers:
      - name: basket
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 250m
            memory: 256Mi
        env:
        - name: TIMEOUT
          valueFrom:
            configMapKeyRef:
              name: basket-config
              key: TIMEOUT
      initContainers:
      - name: warm-up
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        command:
        - 'true'
END
