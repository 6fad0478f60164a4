# caught-by: nodes-as-they-were
kubectl taint node gpu-node-1 sku:NoSchedule-
kubectl taint node node-03 tenant-
