kubectl label node node-03 brambleway.test/pool=accel --overwrite
kubectl taint node node-03 dedicated=accel:NoSchedule
kubectl label node node-04 brambleway.test/pool=accel --overwrite
kubectl taint node node-04 dedicated=accel:NoSchedule
kubectl patch deployment delay-model -n revenue --type=json -p '[
  {"op": "replace", "path": "/spec/template/metadata/annotations/release", "value": "7.6.0"},
  {"op": "replace", "path": "/spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchExpressions/0/values/0", "value": "accel"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"key": "dedicated", "operator": "Equal", "value": "accel"}]}
]'
