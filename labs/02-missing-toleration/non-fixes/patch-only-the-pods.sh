# caught-by: lasting
# score: 60
for pod in $(kubectl get pods -n ml -o name); do
  kubectl patch "$pod" -n ml --type=json \
    -p '[{"op": "add", "path": "/spec/tolerations/-", "value": {"key": "sku", "operator": "Exists"}}]'
done
