# The stuck pod can attract the new one too, so it must be gone first.
stuck=$(kubectl get pods -n handbook -l app=wiki --field-selector status.phase=Pending -o name)
kubectl rollout undo deployment wiki -n handbook
kubectl wait "$stuck" -n handbook --for=delete --timeout=60s
kubectl patch deployment wiki -n handbook -p '
spec:
  template:
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: wiki}
      containers:
        - name: wiki
          env:
            - {name: RELEASE, value: r42}'
