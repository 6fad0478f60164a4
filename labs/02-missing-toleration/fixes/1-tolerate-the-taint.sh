kubectl patch deployment inference -n ml -p '
spec:
  template:
    spec:
      tolerations:
        - {key: sku, operator: Equal, value: gpu, effect: NoSchedule}'
