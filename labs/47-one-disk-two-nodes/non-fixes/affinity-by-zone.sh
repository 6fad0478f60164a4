# caught-by: next-release
kubectl patch deployment wiki -n handbook -p '
spec:
  template:
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector:
                matchLabels: {app: wiki}
      containers:
        - name: wiki
          env:
            - {name: RELEASE, value: r42}'
