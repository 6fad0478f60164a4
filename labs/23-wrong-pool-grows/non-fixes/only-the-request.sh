# caught-by: moved
kubectl patch deployment thumbnailer -n photos -p '
spec:
  template:
    spec:
      containers:
        - name: thumbnailer
          resources:
            requests: {memory: 2Gi}'
