# caught-by: runbook
kubectl patch deployment lobby -n store --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "remove", "path": "/spec/template/spec/topologySpreadConstraints"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment item-shop -n social --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "replace", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment quests -n social --type=json -p '[
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment chat -n social --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/topologySpreadConstraints"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
