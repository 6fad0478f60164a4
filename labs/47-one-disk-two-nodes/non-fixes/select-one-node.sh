# caught-by: either-node
kubectl patch deployment wiki -n handbook -p '
{"spec": {"template": {"spec": {"nodeSelector": {"kubernetes.io/hostname": "node-01"}}}}}'
