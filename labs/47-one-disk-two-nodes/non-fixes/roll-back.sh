# caught-by: released
# score: 0
kubectl rollout undo deployment wiki -n handbook
