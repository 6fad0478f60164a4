# caught-by: database-alone
kubectl set resources deployment queue-page -n ticketing --requests=cpu=500m
kubectl autoscale deployment queue-page -n ticketing --min=2 --max=6 --cpu=70%
kubectl patch deployment queue-page -n ticketing -p '
spec:
  template:
    spec: {nodeSelector: null}'
