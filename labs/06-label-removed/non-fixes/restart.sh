# caught-by: left-running
kubectl label node node-02 disk=nvme
kubectl rollout restart deployment timeseries -n metrics-store
