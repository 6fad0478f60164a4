kubectl set resources deployment ingest -n team-blue --requests=cpu=250m --limits=memory=512Mi
