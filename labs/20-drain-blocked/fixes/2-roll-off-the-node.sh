kubectl rollout restart deployment -n portal
kubectl rollout status deployment sessions -n portal
kubectl drain node-01 --ignore-daemonsets --delete-emptydir-data
schedlab act patch-kernel
kubectl uncordon node-01
kubectl scale deployment sessions -n portal --replicas=2
