# caught-by: same-disk
kubectl apply -f - <<'EOF'
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: second-disk, namespace: handbook}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: block
  resources:
    requests: {storage: 10Gi}
EOF
kubectl patch deployment wiki -n handbook --type json -p '
[{"op": "replace", "path": "/spec/template/spec/volumes/0/persistentVolumeClaim/claimName", "value": "second-disk"}]'
