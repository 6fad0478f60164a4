# The old pods' anti-affinity still blocks the new ones, so this one rollout must remove an old pod first.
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
# When an old pod leaves, 1.34 is slow to retry the pod that it blocked. A new pod is tried at once.
until kubectl rollout status deployment checkout -n payments --timeout=3s; do
  kubectl delete pods -n payments --field-selector spec.nodeName=
done
kubectl patch deployment checkout -n payments -p '
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}'
