# caught-by: seated
# score: 40
kubectl run hello -n tour --image=nginx:1.29-alpine
