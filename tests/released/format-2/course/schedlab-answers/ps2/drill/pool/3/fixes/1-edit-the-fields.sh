kubectl taint node highmem-1 reserved=highmem:NoSchedule reserved=highmem:PreferNoSchedule- --overwrite
kubectl rollout restart deployment appointments -n pharmacy
