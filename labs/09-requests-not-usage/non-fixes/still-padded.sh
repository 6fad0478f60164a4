# caught-by: right-sized
kubectl set resources deployment orders -n fulfilment --requests=cpu=300m
