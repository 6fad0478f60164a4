# caught-by: left-running
kubectl taint node node-01 maintenance=planned:NoExecute
kubectl taint node node-02 spot=true:NoExecute
kubectl taint node node-03 retired=true:NoExecute
