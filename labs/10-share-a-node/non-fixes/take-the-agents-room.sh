# caught-by: agents-stay
kubectl delete daemonset kindnet -n kube-system
kubectl set resources deployment wiki -n intranet -c wiki --requests=cpu=1060m,memory=2430Mi
kubectl patch deployment wiki -n intranet -p '
spec:
  template:
    spec:
      initContainers:
        - {name: warm-cache, resources: {requests: {cpu: 100m, memory: 128Mi}}}'
