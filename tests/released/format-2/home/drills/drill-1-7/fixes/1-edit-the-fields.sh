kubectl patch deployment basket -n orders --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/schedulerName"}
]'
