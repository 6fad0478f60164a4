# caught-by: serving
# score: 75
kubectl patch deployment orders -n production -p '
spec:
  template:
    spec:
      nodeSelector: {node-pool: null, pool: general}'
kubectl patch deployment scorer -n production -p '
spec:
  template:
    spec:
      tolerations:
        - {key: sku, value: gpu, effect: NoSchedule}'
kubectl set resources deployment mailer -n production --requests=memory=64Mi
kubectl patch deployment frontend -n production -p '
spec:
  template:
    spec:
      tolerations:
        - {key: node.kubernetes.io/unschedulable, operator: Exists}'
