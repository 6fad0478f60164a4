kubectl run hello -n tour --image=nginx:1.29-alpine
kubectl uncordon node-03
