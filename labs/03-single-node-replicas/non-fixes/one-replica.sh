# caught-by: same-service
# score: 0
kubectl scale deployment web -n shop --replicas=1
