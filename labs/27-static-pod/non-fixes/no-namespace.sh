# caught-by: static
# score: 0
cat > static-pod-files/node-02/manifests/heartbeat.yaml <<'END'
apiVersion: v1
kind: Pod
metadata: {name: heartbeat}
spec:
  containers:
    - name: heartbeat
      image: nginx:1.29-alpine
      resources:
        requests: {cpu: 50m, memory: 64Mi}
END
