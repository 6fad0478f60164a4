# caught-by: pools-as-labelled
# score: 0
kubectl taint node system-01 pool=system:NoSchedule
kubectl taint node gpu-01 pool=gpu:NoSchedule
kubectl taint node spot-01 pool=spot:NoSchedule
kubectl patch deployment dns-cache -n mediahouse -p '
spec:
  template:
    spec:
      nodeSelector: {pool: system}
      tolerations:
        - {key: pool, value: system, effect: NoSchedule}'
kubectl patch deployment storefront -n mediahouse -p '
spec:
  template:
    spec:
      nodeSelector: {pool: user}'
kubectl patch deployment transcoder -n mediahouse -p '
spec:
  template:
    spec:
      nodeSelector: {pool: gpu}
      tolerations:
        - {key: pool, value: gpu, effect: NoSchedule}'
kubectl patch deployment crawler -n mediahouse -p '
spec:
  template:
    spec:
      nodeSelector: {pool: spot}
      tolerations:
        - {key: pool, value: spot, effect: NoSchedule}'
kubectl taint node control-plane node-role.kubernetes.io/control-plane-
