# caught-by: straggler
# score: 40
cp scheduler-down-files/kube-scheduler.yaml scheduler-down-files/control-plane/manifests/
