# caught-by: runbook
kubectl patch deployment kiosk-gateway -n revenue --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/topologySpreadConstraints"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment crowd-counter -n stations --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/value"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/effect"},
  {"op": "replace", "path": "/spec/template/spec/tolerations/0/operator", "value": "Exists"}
]'
kubectl patch statefulset seasons-db -n revenue --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment crowd-counter-cache -n stations --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/value"},
  {"op": "replace", "path": "/spec/template/spec/tolerations/0/operator", "value": "Exists"}
]'
