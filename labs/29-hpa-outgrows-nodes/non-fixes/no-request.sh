# caught-by: scales
# score: 0
kubectl autoscale deployment queue-page -n ticketing --min=2 --max=6 --cpu=70%
