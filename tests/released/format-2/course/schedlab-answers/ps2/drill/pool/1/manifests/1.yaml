apiVersion: v1
kind: Namespace
metadata:
  name: social
---
apiVersion: v1
kind: Namespace
metadata:
  name: store
---
apiVersion: v1
kind: LimitRange
metadata:
  name: sizes
  namespace: store
spec:
  limits:
  - type: Container
    min:
      memory: 64Mi
    default:
      memory: 2Gi
    defaultRequest:
      memory: 64Mi
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: confined
handler: runc
overhead:
  podFixed:
    cpu: 120m
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: lobby
  namespace: store
spec:
  minAvailable: 3
  selector:
    matchLabels:
      app: lobby
---
apiVersion: v1
kind: Service
metadata:
  name: lobby
  namespace: store
spec:
  selector:
    app: lobby
  ports:
  - port: 80
    targetPort: 80
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: quests-config
  namespace: social
data:
  FEATURE_SET: stable
