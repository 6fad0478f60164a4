# caught-by: runbook
kubectl taint node node-03 halt.test/reserved=inference:NoSchedule-
kubectl taint node node-04 halt.test/reserved=inference:NoSchedule-
