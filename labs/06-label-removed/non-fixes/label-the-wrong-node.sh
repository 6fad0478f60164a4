# caught-by: true-labels
kubectl label node node-01 disk=nvme --overwrite
