# caught-by: gpu-pool
# score: 25
kubectl patch deployment dns-cache -n mediahouse -p '
spec:
  template:
    spec:
      nodeSelector: {pool: system}'
kubectl patch deployment storefront -n mediahouse -p '
spec:
  template:
    spec:
      nodeSelector: {pool: user}'
kubectl patch deployment transcoder -n mediahouse -p '
spec:
  template:
    spec:
      nodeSelector: {pool: gpu}'
kubectl patch deployment crawler -n mediahouse -p '
spec:
  template:
    spec:
      nodeSelector: {pool: spot}'
