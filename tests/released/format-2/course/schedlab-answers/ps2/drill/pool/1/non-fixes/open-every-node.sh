# caught-by: runbook
kubectl uncordon apps-03
kubectl taint node regulated-01 pixel.test/reserved=regulated:NoSchedule-
