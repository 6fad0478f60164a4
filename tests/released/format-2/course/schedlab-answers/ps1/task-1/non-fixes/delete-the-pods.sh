# caught-by: serving
kubectl delete pods --all -n shop
