apiVersion: v1
kind: Namespace
metadata:
  name: bakery
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: bakery
data:
  payment-host: pay-old.example
  hours.txt: |
    Open from 8 to 16
  prices.txt: |
    bread 300
    cake 1200
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
  namespace: bakery
spec:
  replicas: 2
  selector:
    matchLabels:
      app: orders
  template:
    metadata:
      labels:
        app: orders
    spec:
      containers:
        - name: orders
          image: nginx:1.29-alpine
          env:
            - name: PAYMENT_HOST
              valueFrom:
                configMapKeyRef:
                  name: settings
                  key: payment-host
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: website
  namespace: bakery
spec:
  replicas: 2
  selector:
    matchLabels:
      app: website
  template:
    metadata:
      labels:
        app: website
    spec:
      volumes:
        - name: hours
          configMap:
            name: settings
            items:
              - key: hours.txt
                path: hours.txt
        - name: prices
          configMap:
            name: settings
            items:
              - key: prices.txt
                path: prices.txt
      containers:
        - name: website
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
          volumeMounts:
            - name: hours
              mountPath: /usr/share/nginx/html/about
            - name: prices
              mountPath: /usr/share/nginx/html/shop/prices.txt
              subPath: prices.txt
