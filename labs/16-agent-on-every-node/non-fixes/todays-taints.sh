# caught-by: future-pools
# score: 60
kubectl patch daemonset log-agent -n observability -p '
spec:
  template:
    spec:
      tolerations:
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
        - {key: sku, value: gpu, effect: NoSchedule}
        - {key: tenant, value: bank, effect: NoExecute}'
