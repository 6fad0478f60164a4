# caught-by: running
# score: 40
kubectl create priorityclass month-end --value=1000 --preemption-policy=Never
kubectl patch --local -f priority-and-preemption-files/job.yaml -o yaml \
  -p '{"spec": {"template": {"spec": {"priorityClassName": "month-end"}}}}' | kubectl replace --force -f -
