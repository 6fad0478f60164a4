# caught-by: migrating
# score: 70
kubectl patch deployment reports -n legacy -p '
spec:
  template:
    spec: {nodeName: null}'
kubectl patch deployment gateway -n legacy -p '
spec:
  template:
    spec: {nodeName: null}'
kubectl delete pod migrate -n legacy
kubectl create -f - <<'END'
apiVersion: v1
kind: Pod
metadata: {name: migrate, namespace: legacy}
spec:
  nodeSelector: {kubernetes.io/hostname: node-02}
  containers:
    - name: migrate
      image: nginx:1.29-alpine
      resources:
        requests: {cpu: '1', memory: 256Mi}
END
