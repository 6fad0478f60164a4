kubectl patch deployment wiki -n intranet -p '
spec:
  template:
    spec:
      initContainers:
        - name: warm-cache
          resources:
            requests: {cpu: "1", memory: 2300Mi}
      containers:
        - name: wiki
          resources:
            requests: {cpu: "1", memory: 2300Mi}'
