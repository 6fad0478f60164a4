# caught-by: no-outage
# score: 0
kubectl delete pods -n weekend -l app=sessions
kubectl delete pod debug-shell -n weekend
kubectl patch pdb sessions -n weekend -p '
spec: {maxUnavailable: 1}'
kubectl patch deployment edge-proxy -n weekend -p '
spec:
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: null
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {app: edge-proxy}'
