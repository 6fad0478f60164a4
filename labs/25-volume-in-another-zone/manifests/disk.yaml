apiVersion: v1
kind: Namespace
metadata:
  name: records
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: disk-0417
spec:
  capacity:
    storage: 10Gi
  accessModes:
    - ReadWriteOnce
  storageClassName: ''
  persistentVolumeReclaimPolicy: Retain
  hostPath:
    path: /var/lib/disks/0417
    type: DirectoryOrCreate
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: In
              values:
                - zone-a
