# caught-by: enough
kubectl set resources deployment ingest -n team-blue --requests=cpu=10m --limits=memory=512Mi
