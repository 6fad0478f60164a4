# caught-by: ranked
# score: 0
kubectl create priorityclass month-end --value=1000
