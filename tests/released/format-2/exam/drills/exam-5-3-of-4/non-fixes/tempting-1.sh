# caught-by: runbook
# With an `emptyDir` the pod starts, but without its data.
kubectl patch statefulset seasons-db -n revenue --type=json -p '[
  {"op": "remove", "path": "/spec/template/spec/volumes/0/persistentVolumeClaim"},
  {"op": "add", "path": "/spec/template/spec/volumes/0/emptyDir", "value": {}}
]'
