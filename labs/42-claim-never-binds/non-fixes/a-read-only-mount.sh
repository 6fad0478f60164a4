# caught-by: old-disk
# score: 50
kubectl patch pv disk-0731 -p '{"spec": {"claimRef": {"uid": null}}}'
kubectl delete pvc thumbnail-cache -n gallery
kubectl apply -f - <<'EOF'
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: thumbnail-cache
  namespace: gallery
spec:
  accessModes:
    - ReadWriteOnce
  resources:
    requests:
      storage: 2Gi
EOF
kubectl patch deployment photos -n gallery -p '
spec:
  template:
    spec:
      containers:
        - name: photos
          volumeMounts:
            - {mountPath: /data, readOnly: true}'
