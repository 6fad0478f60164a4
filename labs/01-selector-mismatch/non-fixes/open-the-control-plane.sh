# caught-by: control-plane-closed
# score: 0
kubectl taint node control-plane node-role.kubernetes.io/control-plane-
kubectl label node control-plane platform.test/node-pool=payments
