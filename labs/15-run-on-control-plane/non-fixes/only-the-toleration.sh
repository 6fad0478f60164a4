# caught-by: by-rule
kubectl create -f - <<'END'
apiVersion: v1
kind: Pod
metadata: {name: cert-watcher, namespace: operations}
spec:
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  containers:
    - {name: cert-watcher, image: 'nginx:1.29-alpine'}
END
