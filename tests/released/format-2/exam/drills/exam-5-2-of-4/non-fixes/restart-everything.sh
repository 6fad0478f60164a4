# caught-by: runbook
kubectl rollout restart deployment storefront -n stores
kubectl rollout restart deployment shelf-vision -n stores-audited
kubectl rollout restart daemonset log-shipper -n observability
kubectl rollout restart deployment orders-db -n catalog
