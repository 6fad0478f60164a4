apiVersion: v1
kind: Namespace
metadata:
  name: orders
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop-secure
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/enforce-version: latest
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: budget
  namespace: orders
spec:
  hard:
    pods: '7'
    requests.cpu: '5'
    requests.memory: 17Gi
---
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
  namespace: shop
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
apiVersion: v1
kind: Service
metadata:
  name: storefront
  namespace: shop-secure
spec:
  selector:
    app: storefront
  ports:
  - port: 80
    targetPort: http
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: high
value: 1000
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: audited
handler: runc
overhead:
  podFixed:
    cpu: 120m
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: basket-config
  namespace: orders
data:
  TIMEOUT: 30s
