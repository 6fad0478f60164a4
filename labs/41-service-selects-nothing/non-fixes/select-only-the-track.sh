# caught-by: endpoints
# score: 0
kubectl set selector service catalog -n library track=stable
kubectl patch service catalog -n library -p '{"spec": {"ports": [{"port": 80, "targetPort": 8080}]}}'
