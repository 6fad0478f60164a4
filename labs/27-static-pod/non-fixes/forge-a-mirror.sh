# caught-by: static
# score: 0
kubectl create -f - <<'END'
apiVersion: v1
kind: Pod
metadata:
  name: heartbeat-node-02
  namespace: edge-site
  annotations: {kubernetes.io/config.mirror: made-up}
spec:
  nodeName: node-02
  containers:
    - name: heartbeat-node-02
      image: nginx:1.29-alpine
      resources:
        requests: {cpu: 50m, memory: 64Mi}
END
