# caught-by: sized
# score: 70
cat > static-pod-files/node-02/manifests/heartbeat.yaml <<'END'
apiVersion: v1
kind: Pod
metadata: {name: heartbeat, namespace: edge-site}
spec:
  containers:
    - {name: heartbeat, image: 'nginx:1.29-alpine'}
END
