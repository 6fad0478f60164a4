# caught-by: same-disk
volume=$(kubectl get pvc wiki-data -n handbook -o jsonpath='{.spec.volumeName}')
kubectl patch pv "$volume" -p '{"spec": {"accessModes": ["ReadWriteMany"]}}'
