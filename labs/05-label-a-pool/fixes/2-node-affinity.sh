kubectl label node node-02 node-03 pool=lookup
kubectl patch deployment indexer -n search -p '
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
                    values: [lookup]
                  - key: disk
                    operator: In
                    values: [ssd]'
