# caught-by: runbook
kubectl rollout restart deployment storefront -n shop-secure
kubectl rollout restart deployment checkout -n orders
kubectl rollout restart deployment receipt-mailer -n shop
kubectl rollout restart deployment basket -n orders
