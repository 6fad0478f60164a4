# caught-by: one-each
# score: 60
kubectl patch deployment page-cache -n caching -p '
spec:
  template:
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: web}
              namespaces: [storefront]'
