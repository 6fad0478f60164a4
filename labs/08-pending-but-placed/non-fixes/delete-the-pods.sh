# caught-by: browsing
# score: 0
kubectl delete pods --all -n webshop
