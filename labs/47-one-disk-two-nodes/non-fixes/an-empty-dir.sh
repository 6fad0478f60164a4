# caught-by: same-disk
kubectl patch deployment wiki -n handbook --type json -p '
[{"op": "replace", "path": "/spec/template/spec/volumes/0", "value": {"name": "data", "emptyDir": {}}}]'
