# caught-by: by-rule
kubectl patch deployment web -n shop -p '
spec:
  template:
    spec:
      nodeSelector: {disk: hdd}'
