apiVersion: batch/v1
kind: Job
metadata:
  name: overnight-etl
  namespace: data-eng
spec:
  completions: 12
  parallelism: 12
  template:
    metadata:
      labels:
        app: overnight-etl
      annotations:
        sim.schedlab.test/run-seconds: forever
        sim.schedlab.test/cpu-usage: 1650m
        sim.schedlab.test/memory-usage: 3500Mi
        sim.schedlab.test/log: claimed a partition, transforming
    spec:
      restartPolicy: Never
      containers:
        - name: worker
          image: registry.platform.test/etl-worker:4.1.0
          resources:
            requests:
              cpu: 1800m
              memory: 4Gi
