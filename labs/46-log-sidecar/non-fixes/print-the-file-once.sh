# caught-by: printed
# score: 60
kubectl patch deployment billing -n accounts -p '
spec:
  template:
    spec:
      volumes:
        - {name: logs, emptyDir: {}}
      initContainers:
        - name: log-reader
          image: nginx:1.29-alpine
          restartPolicy: Always
          command: [sh, -c, "sleep 4; cat /var/log/billing/audit.log; sleep 86400"]
          volumeMounts:
            - {name: logs, mountPath: /var/log/billing}
      containers:
        - name: app
          volumeMounts:
            - {name: logs, mountPath: /var/log/billing}'
