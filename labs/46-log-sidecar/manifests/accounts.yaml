apiVersion: v1
kind: Namespace
metadata:
  name: accounts
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: billing
  namespace: accounts
spec:
  replicas: 2
  selector:
    matchLabels:
      app: billing
  template:
    metadata:
      labels:
        app: billing
    spec:
      terminationGracePeriodSeconds: 3
      containers:
        - name: app
          image: nginx:1.29-alpine
          command:
            - sh
            - -c
            - |
              mkdir -p /var/log/billing
              echo "opened the ledger" >> /var/log/billing/audit.log
              sleep 2
              n=1
              while true; do
                echo "sent invoice $n" >> /var/log/billing/audit.log
                n=$((n + 1))
                sleep 10
              done
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
