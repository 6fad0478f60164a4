kubectl patch deployment wiki -n intranet -p '
spec:
  template:
    spec:
      initContainers:
        - name: warm-cache
          resources:
            requests: {cpu: 100m, memory: 128Mi}
      containers:
        - name: wiki
          resources:
            requests: {cpu: 900m, memory: 2100Mi}'
