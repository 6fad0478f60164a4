# caught-by: grace
# score: 75
kubectl taint node node-01 maintenance=planned:NoSchedule
kubectl taint node node-02 spot=true:PreferNoSchedule
kubectl taint node node-03 retired=true:NoExecute
