# caught-by: pools-as-labelled
kubectl taint node system-01 pool=system:NoSchedule
kubectl taint node gpu-01 pool=gpu:NoSchedule
kubectl taint node spot-01 pool=spot:NoSchedule
kubectl taint node node-01 pool=user:NoSchedule
