# caught-by: workers-in-service
# score: 0
kubectl cordon node-01
kubectl rollout restart deployment web -n shop
