kubectl delete pod hotfix -n tickets
kubectl create -f - <<'END'
apiVersion: v1
kind: Pod
metadata: {name: hotfix, namespace: tickets}
spec:
  nodeName: node-02
  containers:
    - name: hotfix
      image: nginx:1.29-alpine
      resources:
        requests: {cpu: 100m, memory: 128Mi}
END
kubectl patch deployment reports -n tickets -p '
spec:
  template:
    spec: {schedulerName: null}'
mv scheduler-down-files/kube-scheduler.yaml scheduler-down-files/control-plane/manifests/
