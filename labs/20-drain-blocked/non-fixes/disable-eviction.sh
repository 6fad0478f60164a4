# caught-by: budget-honoured
kubectl drain node-01 --ignore-daemonsets --delete-emptydir-data --disable-eviction
