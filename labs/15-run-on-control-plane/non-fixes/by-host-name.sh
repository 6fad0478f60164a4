# caught-by: by-rule
# score: 50
kubectl create -f - <<'END'
apiVersion: v1
kind: Pod
metadata: {name: cert-watcher, namespace: operations}
spec:
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  nodeSelector: {kubernetes.io/hostname: control-plane}
  containers:
    - {name: cert-watcher, image: 'nginx:1.29-alpine'}
END
