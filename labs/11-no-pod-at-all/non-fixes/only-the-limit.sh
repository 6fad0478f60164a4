# caught-by: serving
# score: 0
kubectl set resources deployment ingest -n team-blue --limits=memory=512Mi
