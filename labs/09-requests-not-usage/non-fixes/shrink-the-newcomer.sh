# caught-by: same-work
kubectl set resources deployment importer -n fulfilment --requests=cpu=50m
