kubectl patch deployment shelf-vision -n stores-audited --type=json -p '[
  {"op": "add", "path": "/spec/template/spec/securityContext/runAsUser", "value": 101}
]'
