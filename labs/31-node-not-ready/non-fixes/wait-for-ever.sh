# caught-by: patient
# score: 60
schedlab restore-node node-02
kubectl patch deployment scanner -n library -p '
spec:
  template:
    spec:
      tolerations:
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}'
