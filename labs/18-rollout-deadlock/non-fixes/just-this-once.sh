# caught-by: next-release
# score: 50
kubectl patch deployment checkout -n payments -p '
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 1}'
kubectl rollout status deployment checkout -n payments
kubectl patch deployment checkout -n payments -p '
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}'
