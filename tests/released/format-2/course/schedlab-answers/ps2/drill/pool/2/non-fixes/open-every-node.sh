# caught-by: runbook
kubectl uncordon node-04
kubectl taint node node-05 dedicated=memory:NoExecute-
kubectl taint node node-06 dedicated=memory:NoExecute-
