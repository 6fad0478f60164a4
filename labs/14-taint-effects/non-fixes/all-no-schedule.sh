# caught-by: cleared
# score: 25
kubectl taint node node-01 maintenance=planned:NoSchedule
kubectl taint node node-02 spot=true:NoSchedule
kubectl taint node node-03 retired=true:NoSchedule
