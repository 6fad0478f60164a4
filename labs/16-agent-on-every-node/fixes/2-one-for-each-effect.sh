kubectl patch daemonset log-agent -n observability -p '
spec:
  template:
    spec:
      tolerations:
        - {operator: Exists, effect: NoSchedule}
        - {operator: Exists, effect: NoExecute}'
