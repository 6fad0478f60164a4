apiVersion: batch/v1
kind: Job
metadata:
  name: reindex
  namespace: ops
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: reindex
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        command:
        - 'true'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: banking-web
  namespace: risk
spec:
  replicas: 4
  selector:
    matchLabels:
      app: banking-web
  template:
    metadata:
      labels:
        app: banking-web
      annotations:
        release: 4.8.0
    spec:
      containers:
      - name: banking-web
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 200m
            memory: 512Mi
        env:
        - name: FEATURE_SET
          valueFrom:
            configMapKeyRef:
              name: banking-web-config
              key: FEATURE_SET
      nodeSelector:
        pool: apps
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: banking-web
        topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sanctions-screen
  namespace: cards
spec:
  replicas: 2
  selector:
    matchLabels:
      app: sanctions-screen
  template:
    metadata:
      labels:
        app: sanctions-screen
      annotations:
        release: 6.18.0
    spec:
      containers:
      - name: sanctions-screen
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 1500m
            memory: 2Gi
      tolerations:
      - key: reserved
        operator: Equal
        value: memory
        effect: NoSchedule
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values:
                - memory
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: sanctions-screen
            topologyKey: kubernetes.io/hostname
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stress-model
  namespace: cards
spec:
  replicas: 2
  selector:
    matchLabels:
      app: stress-model
  template:
    metadata:
      labels:
        app: stress-model
      annotations:
        release: 3.8.0
    spec:
      containers:
      - name: stress-model
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 2500m
            memory: 4Gi
      nodeSelector:
        pool: spot
      tolerations:
      - key: lifecycle
        operator: Equal
        value: spot
        effect: NoSchedule
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mandates-db
  namespace: risk
spec:
  replicas: 1
  selector:
    matchLabels:
      app: mandates-db
  template:
    metadata:
      labels:
        app: mandates-db
      annotations:
        release: 3.3.0
    spec:
      containers:
      - name: mandates-db
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 500m
            memory: 768Mi
        volumeMounts:
        - name: data
          mountPath: /data
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: mandates-db-data
      priorityClassName: tier-1
      nodeSelector:
        pool: apps
  strategy:
    type: Recreate
