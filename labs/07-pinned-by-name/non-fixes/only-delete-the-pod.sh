# caught-by: migrating
# score: 70
kubectl patch deployment reports -n legacy -p '
spec:
  template:
    spec: {nodeName: null}'
kubectl patch deployment gateway -n legacy -p '
spec:
  template:
    spec: {nodeName: null}'
kubectl delete pod migrate -n legacy
