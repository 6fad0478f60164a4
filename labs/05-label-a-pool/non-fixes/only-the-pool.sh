# caught-by: confined
# score: 30
kubectl label node node-02 node-03 pool=lookup
kubectl patch deployment indexer -n search -p '
spec:
  template:
    spec:
      nodeSelector: {pool: lookup}'
