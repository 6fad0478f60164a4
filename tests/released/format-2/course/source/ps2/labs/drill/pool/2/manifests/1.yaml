apiVersion: v1
kind: Namespace
metadata:
  name: catalog
---
apiVersion: v1
kind: Namespace
metadata:
  name: stores
---
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
  namespace: catalog
spec:
  limits:
  - type: Container
    min:
      memory: 64Mi
    default:
      memory: 8Gi
    defaultRequest:
      memory: 64Mi
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: high
value: 50000
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: price-engine-config
  namespace: catalog
data:
  REGION: europe
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: price-engine-files
  namespace: catalog
data:
  config.toml: batch = 200
---
apiVersion: v1
kind: Service
metadata:
  name: basket
  namespace: stores
spec:
  selector:
    app: basket
  ports:
  - port: 80
    targetPort: 80
