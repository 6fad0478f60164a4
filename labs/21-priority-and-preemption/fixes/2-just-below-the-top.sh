kubectl create -f - <<'END'
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: month-end}
value: 99999
preemptionPolicy: PreemptLowerPriority
END
kubectl delete job settlement -n finance
kubectl patch --local -f priority-and-preemption-files/job.yaml -o yaml \
  -p '{"spec": {"template": {"spec": {"priorityClassName": "month-end"}}}}' | kubectl create -f -
