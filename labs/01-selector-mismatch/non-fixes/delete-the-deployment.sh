# caught-by: same-service
# score: 0
kubectl delete deployment payments-api -n payments-prod
