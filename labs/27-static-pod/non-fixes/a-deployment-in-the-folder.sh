# caught-by: static
# score: 0
cat > static-pod-files/node-02/manifests/heartbeat.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata: {name: heartbeat, namespace: edge-site}
spec:
  replicas: 1
  selector:
    matchLabels: {app: heartbeat}
  template:
    metadata:
      labels: {app: heartbeat}
    spec:
      containers:
        - name: heartbeat
          image: nginx:1.29-alpine
          resources:
            requests: {cpu: 100m, memory: 128Mi}
END
