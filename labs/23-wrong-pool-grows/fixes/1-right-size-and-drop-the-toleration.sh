kubectl patch deployment thumbnailer -n photos -p '
spec:
  template:
    spec:
      tolerations: null
      containers:
        - name: thumbnailer
          resources:
            requests: {memory: 2Gi}'
