apiVersion: apps/v1
kind: Deployment
metadata:
  name: lobby
  namespace: store
spec:
  replicas: 4
  selector:
    matchLabels:
      app: lobby
  template:
    metadata:
      labels:
        app: lobby
      annotations:
        release: 2.18.0
    spec:
      containers:
      - name: lobby
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 400m
            memory: 384Mi
        ports:
        - name: http
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: http
          periodSeconds: 2
      runtimeClassName: confined
      nodeSelector:
        pool: apps
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: lobby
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
  name: item-shop
  namespace: social
spec:
  replicas: 1
  selector:
    matchLabels:
      app: item-shop
  template:
    metadata:
      labels:
        app: item-shop
      annotations:
        release: 6.37.0
    spec:
      containers:
      - name: item-shop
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
              - key: pool
                operator: In
                values:
                - regulated
      tolerations:
      - key: node.kubernetes.io/not-ready
        operator: Exists
        effect: NoExecute
        tolerationSeconds: 300
      - key: node.kubernetes.io/unreachable
        operator: Exists
        effect: NoExecute
        tolerationSeconds: 300
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: quests
  namespace: social
spec:
  replicas: 1
  selector:
    matchLabels:
      app: quests
  template:
    metadata:
      labels:
        app: quests
      annotations:
        release: 1.23.0
    spec:
      containers:
      - name: quests
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 250m
            memory: 192Mi
        env:
        - name: FEATURE_SET
          valueFrom:
            configMapKeyRef:
              name: quests-config
              key: FEATURE_SET
        ports:
        - name: http
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: http
          periodSeconds: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: chat
  namespace: social
spec:
  replicas: 2
  selector:
    matchLabels:
      app: chat
  template:
    metadata:
      labels:
        app: chat
      annotations:
        release: 6.10.0
    spec:
      containers:
      - name: chat
        image: nginx:1.29-alpine
        resources:
          requests:
            cpu: 100m
            memory: 384Mi
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values:
                - apps
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: chat
        topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
