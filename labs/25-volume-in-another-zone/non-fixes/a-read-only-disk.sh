# caught-by: same-disk
kubectl patch deployment ledger-db -n records -p '
spec:
  template:
    spec:
      nodeSelector: null
      volumes:
        - name: data
          persistentVolumeClaim: {readOnly: true}'
