# caught-by: sidecar
# score: 70
kubectl patch deployment billing -n accounts -p '
spec:
  template:
    spec:
      volumes:
        - {name: logs, emptyDir: {}}
      containers:
        - name: app
          volumeMounts:
            - {name: logs, mountPath: /var/log/billing}
        - name: log-reader
          image: nginx:1.29-alpine
          command: [tail, -n, "+1", -F, /var/log/billing/audit.log]
          volumeMounts:
            - {name: logs, mountPath: /var/log/billing}'
