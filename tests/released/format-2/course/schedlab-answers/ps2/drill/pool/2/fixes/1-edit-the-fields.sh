kubectl patch deployment basket -n stores --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/tolerations"}
]'
