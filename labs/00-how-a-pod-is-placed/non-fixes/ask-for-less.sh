# caught-by: same-work
kubectl set resources deployment big-eater -n tour --requests=cpu=1
