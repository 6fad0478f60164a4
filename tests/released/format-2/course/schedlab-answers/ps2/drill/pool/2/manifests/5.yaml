apiVersion: apps/v1
kind: Deployment
metadata:
  name: mobile-gateway
  namespace: catalog
spec:
  replicas: 4
  selector:
    matchLabels:
      app: mobile-gateway
  template:
    metadata:
      labels:
        app: mobile-gateway
      annotations:
        release: 8.38.0
    spec:
      containers:
      - name: mobile-gateway
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 100m
            memory: 192Mi
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: basketeer.test/pool
                operator: In
                values:
                - apps
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: mobile-gateway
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
  name: price-engine
  namespace: catalog
spec:
  replicas: 2
  selector:
    matchLabels:
      app: price-engine
  template:
    metadata:
      labels:
        app: price-engine
      annotations:
        release: 2.21.0
    spec:
      containers:
      - name: price-engine
        image: registry.schedlab.test/price-engine:1.1
        resources:
          requests:
            cpu: '1'
            memory: 2Gi
          limits:
            memory: 4Gi
        env:
        - name: REGION
          valueFrom:
            configMapKeyRef:
              name: price-engine-config
              key: REGION
        ports:
        - name: http
          containerPort: 8000
        readinessProbe:
          httpGet:
            path: /ping
            port: http
          periodSeconds: 2
        livenessProbe:
          httpGet:
            path: /ping
            port: 8000
          periodSeconds: 2
          failureThreshold: 2
        volumeMounts:
        - name: settings
          mountPath: /etc/price-engine
      priorityClassName: high
      nodeSelector:
        basketeer.test/pool: memory
      tolerations:
      - key: dedicated
        operator: Equal
        value: memory
        effect: NoExecute
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: price-engine
            topologyKey: kubernetes.io/hostname
      volumes:
      - name: settings
        configMap:
          name: price-engine-files
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demand-forecast
  namespace: catalog
spec:
  replicas: 2
  selector:
    matchLabels:
      app: demand-forecast
  template:
    metadata:
      labels:
        app: demand-forecast
      annotations:
        release: 8.7.0
    spec:
      containers:
      - name: demand-forecast
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 2500m
            memory: 4Gi
      nodeSelector:
        basketeer.test/pool: burst
      tolerations:
      - key: workload
        operator: Equal
        value: burst
        effect: NoSchedule
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
