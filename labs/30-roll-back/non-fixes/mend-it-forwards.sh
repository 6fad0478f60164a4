# caught-by: called-off
kubectl patch deployment articles -n newsroom -p '
spec:
  template:
    spec:
      nodeSelector: null
      containers:
        - name: articles
          resources:
            requests: {memory: 256Mi}'
