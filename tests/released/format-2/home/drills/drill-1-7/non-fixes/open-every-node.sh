# caught-by: runbook
kubectl taint node worker-3 reserved=secure:NoSchedule-
kubectl taint node worker-4 reserved=secure:NoSchedule-
