apiVersion: apps/v1
kind: Deployment
metadata:
  name: patient-portal
  namespace: imaging-restricted
spec:
  replicas: 4
  selector:
    matchLabels:
      app: patient-portal
  template:
    metadata:
      labels:
        app: patient-portal
      annotations:
        release: 4.37.0
    spec:
      containers:
      - name: patient-portal
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 400m
            memory: 256Mi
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
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: node-pool
                operator: In
                values:
                - apps
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: patient-portal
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
  name: record-search
  namespace: pharmacy
spec:
  replicas: 1
  selector:
    matchLabels:
      app: record-search
  template:
    metadata:
      labels:
        app: record-search
      annotations:
        release: 4.28.0
    spec:
      containers:
      - name: record-search
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 1500m
            memory: 2Gi
          limits:
            memory: 4Gi
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: node-pool
                operator: In
                values:
                - highmem
      tolerations:
      - key: reserved
        operator: Equal
        value: highmem
        effect: NoSchedule
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: broker
  namespace: pharmacy
spec:
  replicas: 3
  selector:
    matchLabels:
      app: broker
  template:
    metadata:
      labels:
        app: broker
      annotations:
        release: 4.17.0
    spec:
      containers:
      - name: broker
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 300m
            memory: 128Mi
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: node-pool
                operator: In
                values:
                - apps
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: broker
            topologyKey: kubernetes.io/hostname
  serviceName: broker
