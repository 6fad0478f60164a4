apiVersion: v1
kind: Namespace
metadata:
  name: handbook
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: block
provisioner: sim.schedlab.test/zonal-disk
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: wiki-data
  namespace: handbook
spec:
  accessModes:
    - ReadWriteOnce
  storageClassName: block
  resources:
    requests:
      storage: 10Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: first-import
  namespace: handbook
spec:
  template:
    spec:
      restartPolicy: Never
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: wiki-data
      containers:
        - name: import
          image: nginx:1.29-alpine
          command: [sh, -c, echo "The spare key is in the blue box." > /data/index.html]
          volumeMounts:
            - name: data
              mountPath: /data
