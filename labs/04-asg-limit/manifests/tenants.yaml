apiVersion: v1
kind: Namespace
metadata:
  name: search
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: indexer
  namespace: search
  labels:
    app: indexer
spec:
  replicas: 5
  selector:
    matchLabels:
      app: indexer
  template:
    metadata:
      labels:
        app: indexer
      annotations:
        sim.schedlab.test/cpu-usage: 1900m
        sim.schedlab.test/memory-usage: 7Gi
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app: indexer
      containers:
        - name: indexer
          image: registry.platform.test/indexer:7.2.0
          resources:
            requests:
              cpu: "4"
              memory: 15Gi
---
apiVersion: v1
kind: Namespace
metadata:
  name: analytics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: query-engine
  namespace: analytics
  labels:
    app: query-engine
spec:
  replicas: 5
  selector:
    matchLabels:
      app: query-engine
  template:
    metadata:
      labels:
        app: query-engine
      annotations:
        sim.schedlab.test/cpu-usage: 1200m
        sim.schedlab.test/memory-usage: 5Gi
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app: query-engine
      containers:
        - name: query-engine
          image: registry.platform.test/query-engine:3.9.4
          resources:
            requests:
              cpu: 2900m
              memory: 11Gi
---
apiVersion: v1
kind: Namespace
metadata:
  name: data-eng
---
apiVersion: batch/v1
kind: Job
metadata:
  name: daily-export
  namespace: data-eng
spec:
  completions: 30
  parallelism: 30
  template:
    metadata:
      labels:
        app: daily-export
      annotations:
        sim.schedlab.test/run-seconds: "0"
        sim.schedlab.test/log: export complete
    spec:
      restartPolicy: Never
      containers:
        - name: export
          image: registry.platform.test/daily-export:1.4.0
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
