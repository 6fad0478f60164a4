kubectl patch persistentvolume disk-4931 --type=json -p '[
  {"op": "remove", "path": "/spec/claimRef"}
]'
