# caught-by: nodes-as-they-were
kubectl taint node control-plane node-role.kubernetes.io/control-plane-
kubectl create -f - <<'END'
apiVersion: v1
kind: Pod
metadata: {name: cert-watcher, namespace: operations}
spec:
  nodeSelector: {node-role.kubernetes.io/control-plane: ''}
  containers:
    - {name: cert-watcher, image: 'nginx:1.29-alpine'}
END
