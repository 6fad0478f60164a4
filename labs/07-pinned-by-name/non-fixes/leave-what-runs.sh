# caught-by: unpinned
# score: 60
kubectl patch deployment reports -n legacy -p '
spec:
  template:
    spec: {nodeName: null}'
kubectl get pod migrate -n legacy -o yaml | sed '/^  nodeName:/d' | kubectl replace --force -f -
