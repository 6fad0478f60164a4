kubectl create -f - <<'END'
apiVersion: v1
kind: Binding
metadata: {name: hotfix, namespace: tickets}
target: {kind: Node, name: node-02}
END
cp scheduler-down-files/kube-scheduler.yaml scheduler-down-files/control-plane/manifests/
kubectl patch deployment reports -n tickets -p '
spec:
  template:
    spec: {schedulerName: default-scheduler}'
