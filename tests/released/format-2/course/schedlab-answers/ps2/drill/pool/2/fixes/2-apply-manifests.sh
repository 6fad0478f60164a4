kubectl apply -f - <<'END'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: basket
  namespace: stores
spec:
  replicas: 3
  selector:
    matchLabels:
      app: basket
  template:
    metadata:
      labels:
        app: basket
      annotations:
        release: 8.17.0
    spec:
      containers:
      - name: basket
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 200m
            memory: 128Mi
        command:
        - nginx
        - -g
        - daemon off;
        ports:
        - name: http
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: 80
          periodSeconds: 2
END
