# caught-by: same-work
kubectl set resources deployment dispatch -n depot --requests=cpu=200m
