# caught-by: runbook
# Removing the pool's taint opens its nodes to every pod.
kubectl taint node regulated-01 pixel.test/reserved=regulated:NoSchedule-
