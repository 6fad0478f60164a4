kubectl rollout restart deployment orders -n bakery
kubectl patch deployment website -n bakery --type json -p '
[{"op": "replace", "path": "/spec/template/spec/containers/0/volumeMounts/1",
  "value": {"name": "prices", "mountPath": "/usr/share/nginx/html/shop"}}]'
