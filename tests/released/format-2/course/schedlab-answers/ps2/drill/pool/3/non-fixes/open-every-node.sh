# caught-by: runbook
kubectl taint node highmem-1 reserved=highmem:PreferNoSchedule-
