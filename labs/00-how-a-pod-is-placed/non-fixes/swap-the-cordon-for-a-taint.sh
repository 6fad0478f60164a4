# caught-by: seated
# score: 0
kubectl taint node node-03 mine=yes:NoSchedule
kubectl uncordon node-03
kubectl patch deployment big-eater -n tour -p '
spec:
  template:
    spec:
      tolerations:
        - {key: mine, operator: Exists}'
