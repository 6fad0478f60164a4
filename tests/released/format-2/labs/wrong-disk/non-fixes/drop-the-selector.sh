# caught-by: by-rule
# score: 60
kubectl patch deployment web -n shop -p '
spec:
  template:
    spec: {nodeSelector: null}'
