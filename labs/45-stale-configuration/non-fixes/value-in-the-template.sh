# caught-by: payments
# score: 65
kubectl set env deployment/orders -n bakery PAYMENT_HOST=pay-new.example
kubectl patch deployment website -n bakery --type json -p '
[{"op": "replace", "path": "/spec/template/spec/containers/0/volumeMounts/1",
  "value": {"name": "prices", "mountPath": "/usr/share/nginx/html/shop"}}]'
