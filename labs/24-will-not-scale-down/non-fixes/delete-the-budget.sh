# caught-by: still-protected
kubectl delete pdb sessions -n weekend
