apiVersion: v1
kind: Namespace
metadata:
  name: revenue
---
apiVersion: v1
kind: Namespace
metadata:
  name: stations
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: zonal-disk
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: disk-4931
spec:
  capacity:
    storage: 20Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: zonal-disk
  persistentVolumeReclaimPolicy: Retain
  hostPath:
    path: /var/lib/disks/disk-4931
    type: DirectoryOrCreate
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - zone-a
  claimRef:
    namespace: revenue
    name: seasons-db-data
    uid: 5d1c7a52-93be-4f06-8a41-c20e6b7d19f3
---
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
  namespace: stations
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
  name: crowd-counter-config
  namespace: stations
data:
  TIMEOUT: 30s
---
apiVersion: v1
kind: Service
metadata:
  name: crowd-counter
  namespace: stations
spec:
  selector:
    app: crowd-counter
  ports:
  - port: 80
    targetPort: 80
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: seasons-db-data
  namespace: revenue
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: zonal-disk
  resources:
    requests:
      storage: 20Gi
