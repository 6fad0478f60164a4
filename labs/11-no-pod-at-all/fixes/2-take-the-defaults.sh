kubectl patch deployment ingest -n team-blue -p '
spec:
  template:
    spec:
      containers:
        - {name: ingest, resources: null}'
