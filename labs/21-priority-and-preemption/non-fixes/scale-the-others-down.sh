# caught-by: room-by-preemption
kubectl scale deployment previews -n finance --replicas=0
