# caught-by: system-pool
# score: 25
kubectl taint node system-01 pool=system:NoSchedule
kubectl taint node gpu-01 pool=gpu:NoSchedule
kubectl taint node spot-01 pool=spot:NoSchedule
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
