kubectl patch "$(kubectl get pods -n office -l app=recorder -o name)" -n office --type=json -p '
- op: add
  path: /spec/tolerations/-
  value: {key: retired, operator: Exists, effect: NoExecute, tolerationSeconds: 3600}'
kubectl taint node node-01 maintenance=planned:NoSchedule
kubectl taint node node-02 spot=true:PreferNoSchedule
kubectl taint node node-03 retired=true:NoExecute
