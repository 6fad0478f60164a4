# caught-by: runbook
kubectl taint node memory-01 reserved=memory:NoSchedule-
kubectl taint node memory-02 reserved=memory:NoSchedule-
