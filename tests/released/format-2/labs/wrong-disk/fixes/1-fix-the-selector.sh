kubectl patch deployment web -n shop -p '
spec:
  template:
    spec:
      nodeSelector: {disk: ssd}'
