# caught-by: recovers
# score: 70
kubectl patch deployment accounts -n banking -p '
spec:
  template:
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          topologyKey: topology.kubernetes.io/zone
          labelSelector:
            matchLabels: {app: accounts}
          matchLabelKeys: [pod-template-hash]'
