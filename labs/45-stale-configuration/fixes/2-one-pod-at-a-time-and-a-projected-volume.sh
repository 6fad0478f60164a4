for pod in $(kubectl get pods -n bakery -l app=orders -o name); do
  kubectl delete "$pod" -n bakery
  kubectl rollout status deployment orders -n bakery --timeout=60s
done
kubectl patch deployment website -n bakery --type json -p '
[{"op": "replace", "path": "/spec/template/spec/volumes/1",
  "value": {"name": "shop", "projected": {"sources": [
    {"configMap": {"name": "settings", "items": [{"key": "prices.txt", "path": "prices.txt"}]}}]}}},
 {"op": "replace", "path": "/spec/template/spec/containers/0/volumeMounts/1",
  "value": {"name": "shop", "mountPath": "/usr/share/nginx/html/shop/", "readOnly": true}}]'
