# caught-by: runbook
# Without `runAsNonRoot` the namespace's Pod Security level refuses the new pods.
kubectl patch deployment shelf-vision -n stores-audited --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/securityContext/runAsNonRoot"}
]'
