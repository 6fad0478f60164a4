apiVersion: v1
kind: Namespace
metadata:
  name: cards
---
apiVersion: v1
kind: Namespace
metadata:
  name: ops
---
apiVersion: v1
kind: Namespace
metadata:
  name: risk
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast-ssd
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: disk-5929
spec:
  capacity:
    storage: 50Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: fast-ssd
  persistentVolumeReclaimPolicy: Retain
  hostPath:
    path: /var/lib/disks/disk-5929
    type: DirectoryOrCreate
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - us-east-1b
  claimRef:
    namespace: risk
    name: mandates-db-restore
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: budget
  namespace: risk
spec:
  hard:
    pods: '9'
    requests.cpu: '3'
    requests.memory: 6Gi
---
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
  namespace: cards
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
apiVersion: v1
kind: ConfigMap
metadata:
  name: banking-web-config
  namespace: risk
data:
  FEATURE_SET: stable
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: tier-1
value: 50000
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: mandates-db-data
  namespace: risk
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: fast-ssd
  resources:
    requests:
      storage: 50Gi
