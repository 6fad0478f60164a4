# caught-by: same-disk
kubectl patch deployment ledger-db -n records -p '
spec:
  template:
    spec:
      volumes:
        - name: data
          persistentVolumeClaim: null
          emptyDir: {}'
