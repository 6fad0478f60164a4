# caught-by: carries-its-load
# score: 0
kubectl patch deployment checkout -n payments -p '
spec:
  strategy: {type: Recreate, rollingUpdate: null}'
kubectl rollout status deployment checkout -n payments
kubectl patch deployment checkout -n payments -p '
spec:
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}'
