# caught-by: serving
# score: 0
kubectl patch deployment wiki -n intranet -p '
spec:
  template:
    spec:
      initContainers:
        - name: warm-cache
          resources:
            requests: {cpu: 1200m, memory: 2500Mi}
      containers:
        - name: wiki
          resources:
            requests: {cpu: 1200m, memory: 2500Mi}'
