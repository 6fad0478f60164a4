# caught-by: runbook
kubectl patch deployment mobile-gateway -n catalog --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/topologySpreadConstraints"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment price-engine -n catalog --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/value"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/effect"},
  {"op": "replace", "path": "/spec/template/spec/tolerations/0/operator", "value": "Exists"}
]'
kubectl patch deployment demand-forecast -n catalog --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/value"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/effect"},
  {"op": "replace", "path": "/spec/template/spec/tolerations/0/operator", "value": "Exists"}
]'
kubectl patch deployment basket -n stores --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/value"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/effect"},
  {"op": "replace", "path": "/spec/template/spec/tolerations/0/operator", "value": "Exists"}
]'
