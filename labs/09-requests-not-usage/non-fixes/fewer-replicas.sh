# caught-by: enough
kubectl scale deployment orders -n fulfilment --replicas=2
