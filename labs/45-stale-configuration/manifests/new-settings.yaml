apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: bakery
data:
  payment-host: pay-new.example
  hours.txt: |
    Open from 7 to 18
  prices.txt: |
    bread 340
    cake 1350
