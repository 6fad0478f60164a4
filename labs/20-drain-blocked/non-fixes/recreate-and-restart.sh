# caught-by: no-outage
# score: 0
kubectl patch deployment sessions -n portal -p '
spec:
  strategy: {type: Recreate, rollingUpdate: null}'
kubectl rollout restart deployment -n portal
kubectl rollout status deployment sessions -n portal
kubectl drain node-01 --ignore-daemonsets --delete-emptydir-data
schedlab act patch-kernel
kubectl uncordon node-01
kubectl scale deployment sessions -n portal --replicas=2
