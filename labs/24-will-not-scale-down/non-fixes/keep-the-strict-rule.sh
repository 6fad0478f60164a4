# caught-by: shrinks
# score: 50
kubectl delete pod debug-shell -n weekend
kubectl patch pdb sessions -n weekend -p '
spec: {maxUnavailable: 1}'
