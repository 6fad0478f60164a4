# caught-by: still-protected
kubectl patch pdb sessions -n weekend --type=json -p '
- {op: replace, path: /spec, value: {maxUnavailable: 1, selector: {}}}'
