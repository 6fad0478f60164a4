# caught-by: near-its-assets
# score: 60
kubectl patch deployment renderer -n studio -p '
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: compliance
                    operator: In
                    values: [general]
                  - key: topology.kubernetes.io/zone
                    operator: In
                    values: [zone-a, zone-b]
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - key: topology.kubernetes.io/zone
                    operator: In
                    values: [zone-a]'
