# caught-by: no-way-back
kubectl rollout undo deployment checkout -n payments
