kubectl patch persistentvolume disk-5929 --type=json -p '[
  {"op": "remove", "path": "/spec/claimRef"}
]'
