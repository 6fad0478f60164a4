# caught-by: serving
# score: 0
kubectl patch deployment quotes -n trading -p '
spec:
  template:
    spec:
      nodeSelector: {pool: green-pool}'
schedlab act deploy
