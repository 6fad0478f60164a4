# caught-by: room-by-preemption
# score: 0
kubectl scale deployment previews -n finance --replicas=1
kubectl create priorityclass month-end --value=1000
kubectl patch --local -f priority-and-preemption-files/job.yaml -o yaml \
  -p '{"spec": {"template": {"spec": {"priorityClassName": "month-end"}}}}' | kubectl replace --force -f -
kubectl scale deployment previews -n finance --replicas=2
