# caught-by: by-rule
# score: 50
kubectl patch deployment trainer -n research -p '
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - {key: accelerator, operator: Exists}'
