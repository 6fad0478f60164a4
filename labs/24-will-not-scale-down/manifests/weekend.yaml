apiVersion: v1
kind: Namespace
metadata:
  name: weekend
---
apiVersion: v1
kind: Pod
metadata:
  name: debug-shell
  namespace: weekend
spec:
  tolerations:
    - key: pool
      value: services
      effect: NoSchedule
  nodeSelector:
    eks.amazonaws.com/nodegroup: eks-services
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          preference:
            matchExpressions:
              - key: topology.kubernetes.io/zone
                operator: In
                values:
                  - us-east-1a
  containers:
    - name: debug-shell
      image: nginx:1.29-alpine
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sessions
  namespace: weekend
spec:
  replicas: 2
  selector:
    matchLabels:
      app: sessions
  template:
    metadata:
      labels:
        app: sessions
    spec:
      tolerations:
        - key: pool
          value: services
          effect: NoSchedule
      nodeSelector:
        eks.amazonaws.com/nodegroup: eks-services
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - key: topology.kubernetes.io/zone
                    operator: In
                    values:
                      - us-east-1b
      containers:
        - name: sessions
          image: nginx:1.29-alpine
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sessions
  namespace: weekend
spec:
  maxUnavailable: 0
  selector:
    matchLabels:
      app: sessions
