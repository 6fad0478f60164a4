kubectl patch deployment ledger-db -n records -p '
spec:
  template:
    spec: {nodeSelector: null}'
