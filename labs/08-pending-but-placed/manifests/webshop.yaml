apiVersion: v1
kind: Namespace
metadata:
  name: webshop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pricing-settings
  namespace: webshop
data:
  currency: EUR
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalog
  namespace: webshop
spec:
  replicas: 1
  selector:
    matchLabels:
      app: catalog
  template:
    metadata:
      labels:
        app: catalog
    spec:
      containers:
        - name: catalog
          image: nginx:1.29-alpin
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pricing
  namespace: webshop
spec:
  replicas: 1
  selector:
    matchLabels:
      app: pricing
  template:
    metadata:
      labels:
        app: pricing
    spec:
      containers:
        - name: pricing
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          env:
            - name: CURRENCY
              valueFrom:
                configMapKeyRef:
                  name: pricing-config
                  key: currency
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: recommender
  namespace: webshop
spec:
  replicas: 1
  selector:
    matchLabels:
      app: recommender
  template:
    metadata:
      labels:
        app: recommender
    spec:
      containers:
        - name: recommender
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: '512'
              memory: 128Mi
