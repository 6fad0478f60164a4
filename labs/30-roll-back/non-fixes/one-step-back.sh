# caught-by: called-off
# score: 0
kubectl rollout undo deployment articles -n newsroom
