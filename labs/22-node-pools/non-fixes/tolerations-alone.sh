# caught-by: gpu-pool
# score: 0
kubectl taint node system-01 pool=system:NoSchedule
kubectl taint node gpu-01 pool=gpu:NoSchedule
kubectl taint node spot-01 pool=spot:NoSchedule
kubectl patch deployment dns-cache -n mediahouse -p '
spec:
  template:
    spec:
      tolerations:
        - {key: pool, value: system, effect: NoSchedule}'
kubectl patch deployment transcoder -n mediahouse -p '
spec:
  template:
    spec:
      tolerations:
        - {key: pool, value: gpu, effect: NoSchedule}'
kubectl patch deployment crawler -n mediahouse -p '
spec:
  template:
    spec:
      tolerations:
        - {key: pool, value: spot, effect: NoSchedule}'
