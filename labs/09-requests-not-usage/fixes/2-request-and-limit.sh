kubectl patch deployment orders -n fulfilment -p '
spec:
  template:
    spec:
      containers:
        - name: orders
          resources:
            requests: {cpu: 150m}
            limits: {cpu: 900m}'
