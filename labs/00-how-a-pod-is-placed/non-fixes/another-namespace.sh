# caught-by: own-pod
# score: 0
kubectl run hello --image=nginx:1.29-alpine
