# caught-by: runbook
kubectl patch deployment storefront -n shop-secure --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "remove", "path": "/spec/template/spec/topologySpreadConstraints"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment checkout -n orders --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/value"},
  {"op": "replace", "path": "/spec/template/spec/tolerations/0/operator", "value": "Exists"}
]'
kubectl patch deployment receipt-mailer -n shop --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment basket -n orders --type=json -p '[
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
