# caught-by: fair-share
# score: 40
kubectl patch deployment wiki -n intranet -p '
spec:
  template:
    spec:
      initContainers:
        - name: warm-cache
          resources:
            requests: {cpu: 250m, memory: 256Mi}
      containers:
        - name: wiki
          resources:
            requests: {cpu: 250m, memory: 256Mi}'
