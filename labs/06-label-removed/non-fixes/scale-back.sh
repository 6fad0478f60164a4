# caught-by: same-work
kubectl scale deployment timeseries -n metrics-store --replicas=2
