apiVersion: v1
kind: Namespace
metadata:
  name: team-blue
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team-share
  namespace: team-blue
spec:
  hard:
    pods: '10'
    requests.cpu: '1'
    requests.memory: 2Gi
---
apiVersion: v1
kind: LimitRange
metadata:
  name: container-sizes
  namespace: team-blue
spec:
  limits:
    - type: Container
      max:
        memory: 512Mi
      default:
        memory: 256Mi
      defaultRequest:
        cpu: 200m
        memory: 128Mi
