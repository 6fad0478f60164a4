# caught-by: cured
# score: 0
kubectl apply -f scheduler-down-files/kube-scheduler.yaml
