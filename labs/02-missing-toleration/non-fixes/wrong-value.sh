# caught-by: serving
# score: 0
kubectl patch deployment inference -n ml -p '
spec:
  template:
    spec:
      tolerations:
        - {key: sku, operator: Equal, value: "true", effect: NoSchedule}'
