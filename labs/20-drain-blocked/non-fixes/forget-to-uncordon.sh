# caught-by: back-at-work
# score: 75
kubectl scale deployment sessions -n portal --replicas=2
kubectl wait pdb sessions -n portal --for=jsonpath={.status.disruptionsAllowed}=1
kubectl drain node-01 --ignore-daemonsets --delete-emptydir-data
schedlab act patch-kernel
