# caught-by: runbook
# A restart leaves the cause in place, even if the new pods land better by luck.
kubectl patch deployment basket -n stores --type=json -p '[
  {"op": "add", "path": "/spec/template/metadata/annotations/restarted-by", "value": "on-call"}
]'
