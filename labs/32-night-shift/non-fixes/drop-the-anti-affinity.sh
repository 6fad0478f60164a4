# caught-by: runbook
kubectl patch deployment frontend -n production -p '
spec:
  template:
    spec: {affinity: null}'
