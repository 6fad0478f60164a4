# caught-by: still-apart
kubectl patch deployment checkout -n payments -p '
spec:
  template:
    spec: {affinity: null}'
