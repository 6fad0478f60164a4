kubectl patch deployment item-shop -n social --type=json -p '[
  {"op": "replace", "path": "/spec/template/spec/tolerations", "value": [{"key": "pixel.test/reserved", "operator": "Equal", "value": "regulated", "effect": "NoSchedule"}]}
]'
