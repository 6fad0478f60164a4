# caught-by: static
# score: 30
cat > static-pod-files/node-02/manifests/heartbeat.yaml <<'END'
apiVersion: v1
kind: Pod
metadata: {name: heartbeat, namespace: edge-site}
spec:
  containers:
    - name: heartbeat
      image: nginx:1.29-alpine
      resources:
        requests: {cpu: 50m, memory: 64Mi}
    - {name: second, image: "nginx:1.29-alpine", command: [sleep, infinity]}
END
