# caught-by: sidecar
# score: 0
kubectl patch deployment billing -n accounts -p '
spec:
  template:
    spec:
      volumes:
        - {name: logs, emptyDir: {}}
      initContainers:
        - name: log-reader
          image: nginx:1.29-alpine
          command: [tail, -n, "+1", -F, /var/log/billing/audit.log]
          volumeMounts:
            - {name: logs, mountPath: /var/log/billing}
      containers:
        - name: app
          volumeMounts:
            - {name: logs, mountPath: /var/log/billing}'
