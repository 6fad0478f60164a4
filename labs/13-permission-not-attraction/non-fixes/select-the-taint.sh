# caught-by: on-the-gpus
# score: 0
kubectl patch deployment trainer -n research -p '
spec:
  template:
    spec:
      nodeSelector: {dedicated: training}'
