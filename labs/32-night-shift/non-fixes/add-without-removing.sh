# caught-by: ordering
# score: 0
kubectl patch deployment orders -n production -p '
spec:
  template:
    spec:
      nodeSelector: {pool: general}'
