apiVersion: apps/v1
kind: Deployment
metadata:
  name: kiosk-gateway
  namespace: revenue
spec:
  replicas: 4
  selector:
    matchLabels:
      app: kiosk-gateway
  template:
    metadata:
      labels:
        app: kiosk-gateway
      annotations:
        release: 7.35.0
    spec:
      containers:
      - name: kiosk-gateway
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 400m
            memory: 512Mi
          limits:
            memory: 1Gi
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values:
                - general
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: kiosk-gateway
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: crowd-counter
  namespace: stations
spec:
  replicas: 2
  selector:
    matchLabels:
      app: crowd-counter
  template:
    metadata:
      labels:
        app: crowd-counter
      annotations:
        release: 5.22.0
    spec:
      containers:
      - name: crowd-counter
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: '1'
            memory: 4Gi
        env:
        - name: TIMEOUT
          valueFrom:
            configMapKeyRef:
              name: crowd-counter-config
              key: TIMEOUT
        ports:
        - name: http
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: 80
          periodSeconds: 2
      nodeSelector:
        pool: inference
      tolerations:
      - key: halt.test/reserved
        operator: Equal
        value: inference
        effect: NoSchedule
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: crowd-counter
            topologyKey: kubernetes.io/hostname
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: seasons-db
  namespace: revenue
spec:
  replicas: 1
  selector:
    matchLabels:
      app: seasons-db
  template:
    metadata:
      labels:
        app: seasons-db
      annotations:
        release: 4.22.0
    spec:
      containers:
      - name: seasons-db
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
          claimName: seasons-db-data
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values:
                - general
  serviceName: seasons-db
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: crowd-counter-cache
  namespace: stations
spec:
  replicas: 2
  selector:
    matchLabels:
      app: crowd-counter-cache
  template:
    metadata:
      labels:
        app: crowd-counter-cache
      annotations:
        release: 2.37.0
    spec:
      containers:
      - name: crowd-counter-cache
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 400m
            memory: 256Mi
      nodeSelector:
        pool: inference
      tolerations:
      - key: halt.test/reserved
        operator: Equal
        value: inference
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: crowd-counter
            topologyKey: kubernetes.io/hostname
