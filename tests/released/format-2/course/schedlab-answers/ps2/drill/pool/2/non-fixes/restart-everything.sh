# caught-by: runbook
kubectl rollout restart deployment mobile-gateway -n catalog
kubectl rollout restart deployment price-engine -n catalog
kubectl rollout restart deployment demand-forecast -n catalog
kubectl rollout restart deployment basket -n stores
