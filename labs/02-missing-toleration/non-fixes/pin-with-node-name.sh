# caught-by: scheduler-decides
# score: 0
kubectl patch deployment inference -n ml -p '{"spec": {"template": {"spec": {"nodeName": "gpu-node-1"}}}}'
