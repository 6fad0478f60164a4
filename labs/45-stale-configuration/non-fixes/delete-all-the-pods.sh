# caught-by: open
kubectl delete pods -n bakery -l app=orders
kubectl patch deployment website -n bakery --type json -p '
[{"op": "replace", "path": "/spec/template/spec/containers/0/volumeMounts/1",
  "value": {"name": "prices", "mountPath": "/usr/share/nginx/html/shop"}}]'
