apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ledger-data
  namespace: records
spec:
  accessModes:
    - ReadWriteOnce
  storageClassName: ''
  volumeName: disk-0417
  resources:
    requests:
      storage: 10Gi
