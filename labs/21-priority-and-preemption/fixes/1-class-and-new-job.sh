kubectl create priorityclass month-end --value=1000
kubectl patch --local -f priority-and-preemption-files/job.yaml -o yaml \
  -p '{"spec": {"template": {"spec": {"priorityClassName": "month-end"}}}}' | kubectl replace --force -f -
