# caught-by: right-sized
# score: 0
kubectl patch deployment thumbnailer -n photos -p '
spec:
  template:
    spec: {tolerations: null}'
