kubectl annotate pod debug-shell -n weekend cluster-autoscaler.kubernetes.io/safe-to-evict=true
kubectl patch pdb sessions -n weekend -p '
spec: {maxUnavailable: null, minAvailable: 1}'
kubectl patch deployment edge-proxy -n weekend -p '
spec:
  template:
    spec:
      affinity: null
      topologySpreadConstraints:
        - maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {app: edge-proxy}'
