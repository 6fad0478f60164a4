kubectl patch node highmem-1 --type=merge -p '{"metadata": {"labels": {"node-pool": "highmem", "topology.kubernetes.io/zone": "north"}}, "spec": {"taints": [{"key": "reserved", "value": "highmem", "effect": "NoSchedule"}], "unschedulable": false}}'
kubectl rollout restart deployment appointments -n pharmacy
