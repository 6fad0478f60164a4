kubectl taint node node-02 node-03 pool=lookup:NoSchedule
kubectl label node node-02 node-03 pool=lookup
kubectl patch deployment indexer -n search -p '
spec:
  template:
    spec:
      nodeSelector: {pool: lookup, disk: ssd}
      tolerations:
        - {key: pool, value: lookup, effect: NoSchedule}'
