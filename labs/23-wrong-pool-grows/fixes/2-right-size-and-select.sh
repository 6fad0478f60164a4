kubectl patch deployment thumbnailer -n photos -p '
spec:
  template:
    spec:
      nodeSelector: {eks.amazonaws.com/nodegroup: eks-general}
      containers:
        - name: thumbnailer
          resources:
            requests: {memory: 1800Mi}'
