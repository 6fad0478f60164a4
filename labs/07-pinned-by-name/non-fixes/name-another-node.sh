# caught-by: reporting
# score: 0
kubectl patch deployment reports -n legacy -p '
spec:
  template:
    spec: {nodeName: node-02}'
