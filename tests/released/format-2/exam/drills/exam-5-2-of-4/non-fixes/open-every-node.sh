# caught-by: runbook
kubectl uncordon shared-3
kubectl taint node gpu-1 dedicated=gpu:NoSchedule-
kubectl taint node gpu-2 dedicated=gpu:NoSchedule-
