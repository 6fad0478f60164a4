apiVersion: v1
kind: Service
metadata:
  name: payments-api
  namespace: payments-prod
spec:
  selector:
    app.kubernetes.io/name: payments-api
  ports:
    - port: 80
