# caught-by: other-pages
kubectl rollout restart deployment orders -n bakery
kubectl patch deployment website -n bakery --type json -p '
[{"op": "replace", "path": "/spec/template/spec/volumes",
  "value": [{"name": "pages", "configMap": {"name": "settings", "items": [
    {"key": "hours.txt", "path": "about/hours.txt"}, {"key": "prices.txt", "path": "shop/prices.txt"}]}}]},
 {"op": "replace", "path": "/spec/template/spec/containers/0/volumeMounts",
  "value": [{"name": "pages", "mountPath": "/usr/share/nginx/html"}]}]'
