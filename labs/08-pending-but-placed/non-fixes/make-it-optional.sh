# caught-by: priced
# score: 65
kubectl set image deployment/catalog -n webshop catalog=nginx:1.29-alpine
kubectl set resources deployment recommender -n webshop --requests=cpu=512m
kubectl patch deployment pricing -n webshop -p '
spec:
  template:
    spec:
      containers:
        - name: pricing
          env:
            - name: CURRENCY
              valueFrom:
                configMapKeyRef: {name: pricing-config, key: currency, optional: true}'
