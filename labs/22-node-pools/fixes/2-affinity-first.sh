kubectl patch deployment dns-cache -n mediahouse -p '
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: pool
                    operator: In
                    values: [system]
      tolerations:
        - {key: pool, value: system, effect: NoSchedule}'
kubectl patch deployment storefront -n mediahouse -p '
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: pool
                    operator: In
                    values: [user]'
kubectl patch deployment transcoder -n mediahouse -p '
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: pool
                    operator: In
                    values: [gpu]
      tolerations:
        - {key: pool, value: gpu, effect: NoSchedule}'
kubectl patch deployment crawler -n mediahouse -p '
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: pool
                    operator: In
                    values: [spot]
      tolerations:
        - {key: pool, value: spot, effect: NoSchedule}'
kubectl taint node system-01 pool=system:NoSchedule
kubectl taint node gpu-01 pool=gpu:NoSchedule
kubectl taint node spot-01 pool=spot:NoSchedule
