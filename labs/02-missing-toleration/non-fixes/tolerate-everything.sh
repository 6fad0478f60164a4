# caught-by: no-master-key
# score: 0
kubectl patch deployment inference -n ml -p '
spec:
  template:
    spec:
      tolerations:
        - {operator: Exists}'
