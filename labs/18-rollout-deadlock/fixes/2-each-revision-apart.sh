# The old pods' rule still repels the new ones, so this one rollout needs a pod to go first.
kubectl patch deployment checkout -n payments -p '
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 1}'
kubectl patch deployment checkout -n payments -p '
spec:
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: checkout}
              matchLabelKeys: [pod-template-hash]'
kubectl rollout status deployment checkout -n payments
kubectl patch deployment checkout -n payments -p '
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}'
