# caught-by: called-off
kubectl rollout undo deployment articles -n newsroom --to-revision=1
