# caught-by: next-release
# score: 0
kubectl patch deployment checkout -n payments -p '
spec:
  strategy: {type: Recreate, rollingUpdate: null}'
