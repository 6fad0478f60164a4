kubectl patch deployment recorder -n office -p '
spec:
  template:
    spec:
      tolerations:
        - {key: retired, value: "true", effect: NoExecute, tolerationSeconds: 3600}'
kubectl rollout status deployment recorder -n office
kubectl taint node node-01 maintenance=planned:NoSchedule
kubectl taint node node-02 spot=true:PreferNoSchedule
kubectl taint node node-03 retired=true:NoExecute
