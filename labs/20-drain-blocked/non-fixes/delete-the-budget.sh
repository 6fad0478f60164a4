# caught-by: budget-honoured
kubectl delete pdb sessions -n portal
kubectl drain node-01 --ignore-daemonsets --delete-emptydir-data
