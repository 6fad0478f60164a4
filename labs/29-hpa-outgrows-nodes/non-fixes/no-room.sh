# caught-by: has-room
# score: 60
kubectl set resources deployment queue-page -n ticketing --requests=cpu=500m
kubectl autoscale deployment queue-page -n ticketing --min=2 --max=6 --cpu=70%
