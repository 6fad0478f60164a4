# caught-by: survives
# score: 40
kubectl patch deployment web -n shop -p '
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: {app: web}}'
