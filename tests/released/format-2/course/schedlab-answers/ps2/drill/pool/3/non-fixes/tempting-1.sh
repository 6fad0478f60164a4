# caught-by: runbook
# A selector moves this service away, and leaves the node open to the next one.
kubectl patch deployment appointments -n pharmacy --type=json -p '[
  {"op": "add", "path": "/spec/template/spec/nodeSelector", "value": {"node-pool": "apps"}}
]'
kubectl rollout restart deployment appointments -n pharmacy
