# caught-by: nodes-reserved
# score: 0
kubectl label node node-01 sku=gpu
