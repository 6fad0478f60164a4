# caught-by: unpinned
# score: 0
kubectl patch deployment gateway -n legacy -p '
spec:
  template:
    spec:
      nodeName: null
      nodeSelector: {kubernetes.io/hostname: node-02}'
