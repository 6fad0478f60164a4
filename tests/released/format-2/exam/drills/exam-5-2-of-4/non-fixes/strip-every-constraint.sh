# caught-by: runbook
kubectl patch deployment storefront -n stores --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "remove", "path": "/spec/template/spec/topologySpreadConstraints"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
kubectl patch deployment shelf-vision -n stores-audited --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "remove", "path": "/spec/template/spec/affinity"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"},
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/value"},
  {"op": "replace", "path": "/spec/template/spec/tolerations/0/operator", "value": "Exists"}
]'
kubectl patch daemonset log-shipper -n observability --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/tolerations/0/key"}
]'
kubectl patch deployment orders-db -n catalog --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/nodeSelector"},
  {"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}
]'
