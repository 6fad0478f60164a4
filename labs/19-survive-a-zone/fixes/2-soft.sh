kubectl patch deployment accounts -n banking -p '
spec:
  template:
    spec:
      topologySpreadConstraints:
        - {topologyKey: kubernetes.io/hostname, $patch: delete}
        - maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          topologyKey: topology.kubernetes.io/zone
          labelSelector:
            matchLabels: {app: accounts}
          matchLabelKeys: [pod-template-hash]'
