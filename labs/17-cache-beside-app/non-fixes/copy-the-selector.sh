# caught-by: beside
# score: 40
kubectl patch deployment page-cache -n caching -p '
spec:
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: page-cache}
      nodeSelector: {tier: front}'
