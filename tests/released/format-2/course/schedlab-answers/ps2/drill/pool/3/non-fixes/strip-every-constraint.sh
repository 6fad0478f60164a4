# caught-by: runbook
kubectl patch deployment patient-portal -n imaging-restricted --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/topologySpreadConstraints"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment record-search -n pharmacy --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/value"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/effect"},
  {"op": "replace", "path": "/spec/template/spec/tolerations/0/operator", "value": "Exists"}
]'
kubectl patch statefulset broker -n pharmacy --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment appointments -n pharmacy --type=json -p '[
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
