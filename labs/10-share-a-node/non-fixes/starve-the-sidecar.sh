# caught-by: helpers-provided-for
kubectl patch deployment wiki -n intranet -p '
spec:
  template:
    spec:
      initContainers:
        - name: warm-cache
          resources:
            requests: {cpu: "1", memory: 2300Mi}
        - name: log-shipper
          resources:
            requests: {cpu: 10m, memory: 16Mi}
      containers:
        - name: wiki
          resources:
            requests: {cpu: "1", memory: 2300Mi}'
