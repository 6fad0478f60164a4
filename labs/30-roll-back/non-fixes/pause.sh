# caught-by: called-off
# score: 0
kubectl rollout pause deployment articles -n newsroom
