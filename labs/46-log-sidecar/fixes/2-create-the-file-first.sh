kubectl patch deployment billing -n accounts -p '
spec:
  template:
    spec:
      volumes:
        - {name: var-log, emptyDir: {sizeLimit: 100Mi}}
      initContainers:
        - name: create-the-file
          image: nginx:1.29-alpine
          command: [sh, -c, "mkdir -p /work/billing && touch /work/billing/audit.log"]
          volumeMounts:
            - {name: var-log, mountPath: /work}
        - name: log-reader
          image: nginx:1.29-alpine
          restartPolicy: Always
          command: [sh, -c]
          args: ["cd /var/log/billing && tail -n +1 -f audit.log"]
          volumeMounts:
            - {name: var-log, mountPath: /var/log/billing, subPath: billing, readOnly: true}
      containers:
        - name: app
          volumeMounts:
            - {name: var-log, mountPath: /var/log}'
