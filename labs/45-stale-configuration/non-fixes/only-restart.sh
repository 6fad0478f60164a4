# caught-by: tomorrow
# score: 60
kubectl rollout restart deployment orders website -n bakery
