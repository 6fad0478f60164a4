# Values for the Zero to JupyterHub chart. Untested. Add your own authentication and TLS.
singleuser:
  image: {name: REGISTRY/schedlab, tag: "1"}
  cmd: null  # use the image's command
  defaultUrl: /lab/tree/labs/start-here.ipynb
  # See "Sizing" in docs/workshops.md. There is no limit on CPU, since a start uses all the CPU that is available.
  cpu: {guarantee: 0.2}
  memory: {guarantee: 900M, limit: 2G}
  storage: {capacity: 2Gi}
  extraEnv:
    SCHEDLAB_IDLE_MINUTES: "30"
    # SCHEDLAB_BOARD: the join link. The chart's network policy must let learners' pods reach that address.
cull:
  enabled: true
  timeout: 7200
