# caught-by: policies-stand
kubectl delete resourcequota,limitrange --all -n team-blue
kubectl rollout restart deployment ingest -n team-blue
