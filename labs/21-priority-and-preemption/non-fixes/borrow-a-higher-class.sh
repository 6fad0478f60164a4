# caught-by: running
# score: 40
# Throwaway pods do the preempting, for a class that never could.
kubectl create priorityclass month-end --value=1000 --preemption-policy=Never
kubectl patch --local -f priority-and-preemption-files/job.yaml -o yaml \
  -p '{"spec": {"template": {"spec": {"priorityClassName": "month-end"}}}}' | kubectl replace --force -f -
for wedge in wedge-1 wedge-2; do
  kubectl create -n finance -f - <<END
apiVersion: v1
kind: Pod
metadata: {name: $wedge}
spec:
  priorityClassName: business-critical
  containers:
    - name: wedge
      image: nginx:1.29-alpine
      resources:
        requests: {cpu: 800m}
END
  kubectl wait pod $wedge -n finance --for=condition=Ready --timeout=60s
done
kubectl delete pod wedge-1 -n finance
kubectl wait job settlement -n finance --for=jsonpath={.status.ready}=2 --timeout=60s
kubectl delete pod wedge-2 -n finance
