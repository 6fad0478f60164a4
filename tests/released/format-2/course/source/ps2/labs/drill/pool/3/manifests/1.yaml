apiVersion: v1
kind: Namespace
metadata:
  name: imaging-restricted
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/enforce-version: latest
---
apiVersion: v1
kind: Namespace
metadata:
  name: pharmacy
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team-share
  namespace: imaging-restricted
spec:
  hard:
    pods: '6'
    requests.cpu: '3'
    requests.memory: 2Gi
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: appointments-config
  namespace: pharmacy
data:
  REGION: europe
