# caught-by: lasts
# score: 30
kubectl patch deployment quotes -n trading -p '
spec:
  template:
    spec:
      nodeSelector: {pool: green-pool}'
