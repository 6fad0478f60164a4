# caught-by: still-protected
kubectl patch deployment edge-proxy -n weekend -p '
spec:
  template:
    spec: {affinity: null}'
