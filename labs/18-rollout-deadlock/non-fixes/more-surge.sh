# caught-by: released
# score: 0
kubectl patch deployment checkout -n payments -p '
spec:
  strategy:
    rollingUpdate: {maxSurge: 3, maxUnavailable: 0}'
