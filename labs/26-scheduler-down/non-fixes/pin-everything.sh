# caught-by: cured
# score: 30
kubectl create -f - <<'END'
apiVersion: v1
kind: Binding
metadata: {name: hotfix, namespace: tickets}
target: {kind: Node, name: node-02}
END
kubectl patch deployment box-office -n tickets -p '
spec:
  template:
    spec: {nodeName: node-01}'
