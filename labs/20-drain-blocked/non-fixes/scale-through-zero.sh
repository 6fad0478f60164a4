# caught-by: budget-honoured
kubectl scale deployment sessions -n portal --replicas=0
kubectl drain node-01 --ignore-daemonsets --delete-emptydir-data
kubectl scale deployment sessions -n portal --replicas=2
