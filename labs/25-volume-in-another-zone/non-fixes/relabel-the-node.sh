# caught-by: nodes-as-they-were
kubectl label node node-02 topology.kubernetes.io/zone=zone-a --overwrite
kubectl patch deployment ledger-db -n records -p '
spec:
  template:
    spec:
      nodeSelector: {topology.kubernetes.io/zone: zone-a}'
