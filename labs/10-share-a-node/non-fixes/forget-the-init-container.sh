# caught-by: serving
# score: 0
kubectl patch deployment wiki -n intranet -p '
spec:
  template:
    spec:
      containers:
        - name: wiki
          resources:
            requests: {cpu: "1", memory: 2300Mi}'
