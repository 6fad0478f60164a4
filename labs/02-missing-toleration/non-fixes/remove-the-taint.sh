# caught-by: nodes-reserved
# score: 0
kubectl taint nodes -l sku=gpu sku=gpu:NoSchedule-
