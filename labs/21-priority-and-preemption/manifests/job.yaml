apiVersion: batch/v1
kind: Job
metadata:
  name: settlement
  namespace: finance
spec:
  completions: 2
  parallelism: 2
  template:
    metadata:
      labels:
        app: settlement
      annotations:
        sim.schedlab.test/run-seconds: forever
    spec:
      restartPolicy: Never
      containers:
        - name: settlement
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 800m
              memory: 256Mi
