apiVersion: v1
kind: Service
metadata:
  name: inference
  namespace: ml
spec:
  selector:
    app: inference
  ports:
    - port: 80
