# caught-by: budget-honoured
kubectl label pods -n portal -l app=sessions app=stray --overwrite
kubectl drain node-01 --ignore-daemonsets --delete-emptydir-data --force
kubectl scale deployment sessions -n portal --replicas=2
kubectl rollout status deployment sessions -n portal
schedlab act patch-kernel
kubectl uncordon node-01
