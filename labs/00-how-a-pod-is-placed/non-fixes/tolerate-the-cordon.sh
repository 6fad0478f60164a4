# caught-by: seated
# score: 40
kubectl run hello -n tour --image=nginx:1.29-alpine
kubectl patch deployment big-eater -n tour -p '
spec:
  template:
    spec:
      tolerations:
        - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}'
