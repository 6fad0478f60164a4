# caught-by: enough
kubectl set resources deployment orders -n fulfilment --requests=cpu=50m
