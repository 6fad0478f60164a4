kubectl apply -f - <<'END'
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
      tolerations:
      - key: dedicated
        operator: Equal
        value: gpu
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
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: shelf-vision
            topologyKey: kubernetes.io/hostname
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: basketeer.test/node-class
                operator: In
                values:
                - gpu
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
END
