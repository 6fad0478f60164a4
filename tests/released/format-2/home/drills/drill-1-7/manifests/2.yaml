apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop-secure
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
        release: 8.20.0
    spec:
      containers:
      - name: storefront
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 250m
            memory: 384Mi
        ports:
        - name: http
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: http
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
        quince.test/pool: main
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: storefront
        topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
      securityContext:
        runAsNonRoot: true
        runAsUser: 101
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
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: orders
spec:
  replicas: 2
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
      annotations:
        release: 3.27.0
    spec:
      containers:
      - name: checkout
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: '1'
            memory: 4Gi
        ports:
        - name: http
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: 80
          periodSeconds: 2
      tolerations:
      - key: reserved
        operator: Equal
        value: secure
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: quince.test/pool
                operator: In
                values:
                - secure
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: checkout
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
  name: receipt-mailer
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app: receipt-mailer
  template:
    metadata:
      labels:
        app: receipt-mailer
      annotations:
        release: 5.27.0
    spec:
      containers:
      - name: receipt-mailer
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 300m
            memory: 256Mi
      priorityClassName: high
      runtimeClassName: audited
      nodeSelector:
        quince.test/pool: main
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: basket
  namespace: orders
spec:
  replicas: 1
  selector:
    matchLabels:
      app: basket
  template:
    metadata:
      labels:
        app: basket
      annotations:
        release: 5.37.0
    spec:
      containers:
      - name: basket
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 250m
            memory: 256Mi
        env:
        - name: TIMEOUT
          valueFrom:
            configMapKeyRef:
              name: basket-config
              key: TIMEOUT
      initContainers:
      - name: warm-up
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        command:
        - 'true'
      schedulerName: kube-scheduler
