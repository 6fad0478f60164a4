# caught-by: everywhere
# score: 0
kubectl patch daemonset log-agent -n observability -p '
spec:
  template:
    spec:
      tolerations:
        - {key: sku, value: gpu, effect: NoSchedule}
        - {key: tenant, value: bank, effect: NoExecute}'
