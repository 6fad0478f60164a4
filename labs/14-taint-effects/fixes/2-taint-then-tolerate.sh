kubectl taint node node-01 maintenance=planned:NoSchedule
kubectl taint node node-02 spot=true:PreferNoSchedule
kubectl taint node node-03 retired=true:NoExecute
kubectl patch deployment recorder -n office -p '
spec:
  template:
    spec:
      tolerations:
        - {key: retired, operator: Exists, effect: NoExecute, tolerationSeconds: 3600}'
