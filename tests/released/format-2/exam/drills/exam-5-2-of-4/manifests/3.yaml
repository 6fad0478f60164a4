apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: stores
spec:
  replicas: 4
  selector:
    matchLabels:
      app: storefront
  template:
    metadata:
      labels:
        app: storefront
      annotations:
        release: 6.26.0
    spec:
      containers:
      - name: storefront
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 200m
            memory: 256Mi
        ports:
        - name: http
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: 80
          periodSeconds: 2
      nodeSelector:
        basketeer.test/node-class: shared
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: storefront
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
  name: shelf-vision
  namespace: stores-audited
spec:
  replicas: 2
  selector:
    matchLabels:
      app: shelf-vision
  template:
    metadata:
      labels:
        app: shelf-vision
      annotations:
        release: 2.4.0
    spec:
      containers:
      - name: shelf-vision
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 1500m
            memory: 4Gi
        ports:
        - name: http
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: 80
          periodSeconds: 2
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: cache
          mountPath: /var/cache/nginx
        - name: run
          mountPath: /run
      nodeSelector:
        basketeer.test/node-class: gpu
      tolerations:
      - key: dedicated
        operator: Equal
        value: gpu
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: shelf-vision
            topologyKey: kubernetes.io/hostname
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
        sysctls:
        - name: net.ipv4.ip_unprivileged_port_start
          value: '0'
      volumes:
      - name: cache
        emptyDir: {}
      - name: run
        emptyDir: {}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
  namespace: observability
spec:
  selector:
    matchLabels:
      app: log-shipper
  template:
    metadata:
      labels:
        app: log-shipper
      annotations:
        release: 3.39.0
    spec:
      containers:
      - name: log-shipper
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
          limits:
            memory: 128Mi
      tolerations:
      - key: dedicated
        operator: Exists
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders-db
  namespace: catalog
spec:
  replicas: 1
  selector:
    matchLabels:
      app: orders-db
  template:
    metadata:
      labels:
        app: orders-db
      annotations:
        release: 6.39.0
    spec:
      containers:
      - name: orders-db
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 500m
            memory: 768Mi
          limits:
            memory: 768Mi
        volumeMounts:
        - name: data
          mountPath: /data
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: orders-db-data
      nodeSelector:
        basketeer.test/node-class: shared
  strategy:
    type: Recreate
