# caught-by: left-running
kubectl patch deployment timeseries -n metrics-store -p '
spec:
  template:
    spec: {nodeSelector: null}'
