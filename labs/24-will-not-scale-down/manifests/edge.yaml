apiVersion: apps/v1
kind: Deployment
metadata:
  name: edge-proxy
  namespace: weekend
spec:
  replicas: 4
  selector:
    matchLabels:
      app: edge-proxy
  strategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 50%
  template:
    metadata:
      labels:
        app: edge-proxy
    spec:
      tolerations:
        - key: pool
          value: services
          effect: NoSchedule
      nodeSelector:
        eks.amazonaws.com/nodegroup: eks-services
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app: edge-proxy
      containers:
        - name: edge-proxy
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
