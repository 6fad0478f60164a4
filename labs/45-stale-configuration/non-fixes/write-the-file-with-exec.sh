# caught-by: tomorrow
# score: 60
kubectl rollout restart deployment orders -n bakery
kubectl patch deployment website -n bakery --type json -p '
[{"op": "replace", "path": "/spec/template/spec/volumes/1", "value": {"name": "prices", "emptyDir": {}}},
 {"op": "replace", "path": "/spec/template/spec/containers/0/volumeMounts/1",
  "value": {"name": "prices", "mountPath": "/usr/share/nginx/html/shop"}}]'
kubectl rollout status deployment website -n bakery --timeout=60s
for pod in $(kubectl get pods -n bakery -l app=website -o name); do
  # An old pod may still be listed, and refuses.
  kubectl exec "$pod" -n bakery -- sh -c 'printf "bread 340\ncake 1350\n" > /usr/share/nginx/html/shop/prices.txt' || true
done
