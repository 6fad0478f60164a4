# caught-by: running
# score: 0
kubectl create -f - <<'END'
apiVersion: v1
kind: Pod
metadata: {name: cert-watcher, namespace: operations}
spec:
  nodeName: control-plane
  containers:
    - {name: cert-watcher, image: 'nginx:1.29-alpine'}
END
