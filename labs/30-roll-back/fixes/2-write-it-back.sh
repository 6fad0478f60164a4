kubectl patch deployment articles -n newsroom -p '
spec:
  template:
    metadata:
      labels: {release: r42}
    spec:
      nodeSelector: null
      containers:
        - name: articles
          resources:
            requests: {memory: 256Mi}'
