kubectl patch node node-01 -p '
spec: {unschedulable: null}'
kubectl patch deployment orders -n production -p '
spec:
  template:
    spec:
      nodeSelector: null
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: pool
                    operator: In
                    values: [general]'
kubectl patch deployment scorer -n production -p '
spec:
  template:
    spec:
      tolerations:
        - {key: sku, operator: Exists}'
kubectl set resources deployment mailer -n production --requests=memory=67108864
