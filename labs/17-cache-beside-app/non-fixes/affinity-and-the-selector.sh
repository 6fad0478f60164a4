# caught-by: beside
# score: 40
kubectl patch deployment page-cache -n caching -p '
spec:
  template:
    spec:
      nodeSelector: {tier: front}
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: web}
              namespaces: [storefront]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: page-cache}'
