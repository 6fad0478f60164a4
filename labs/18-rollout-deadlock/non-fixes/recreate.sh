# caught-by: next-release
# score: 50
kubectl patch deployment checkout -n payments -p '
spec:
  strategy: {type: Recreate, rollingUpdate: null}'
