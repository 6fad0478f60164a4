kubectl patch deployment checkout -n payments -p '
spec:
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}'
