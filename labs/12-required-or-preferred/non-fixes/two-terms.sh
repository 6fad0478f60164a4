# caught-by: lawful
kubectl patch deployment renderer -n studio -p '
spec:
  template:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: topology.kubernetes.io/zone
                    operator: In
                    values: [zone-a]
              - matchExpressions:
                  - key: compliance
                    operator: In
                    values: [general]'
