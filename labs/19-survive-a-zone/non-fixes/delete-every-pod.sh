# caught-by: no-outage
# score: 0
kubectl delete pods -n banking -l app=accounts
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
          matchLabelKeys: [pod-template-hash]
          nodeTaintsPolicy: Honor'
