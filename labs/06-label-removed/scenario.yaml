format: 1
title: Two run, two wait
topics: [choosing nodes, nodeSelector, labels]
style: incident
level: beginner
cka: true
minutes: 10

story: |
  `timeseries`, in namespace `metrics-store`, was scaled from two replicas to four this morning. The old two run as they have for months. The new two, from the very same template, do not start.

  The running pods hold an hour of samples in memory, so they must not be restarted. The hardware inventory lists one machine with an NVMe disk: `node-02`.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {disk: hdd}}
    - {name: node-02, labels: {disk: nvme}}

stage:
  - apply: manifests/store.yaml
  - patch: manifests/tidy-up.yaml
  - patch: manifests/scale-up.yaml

symptom:
  - {check: pending, workload: metrics-store/deployment/timeseries, replicas: 2}

goals:
  - id: serving
    title: All 4 replicas of `timeseries` are ready, on the machine with the NVMe disk
    points: 100
    checks:
      - {check: ready, workload: metrics-store/deployment/timeseries}
      - {check: runs-on, workload: metrics-store/deployment/timeseries, nodes: [node-02]}

guards:
  - id: left-running
    title: The two pods that run now are not replaced
    checks:
      - {check: undisturbed, workload: metrics-store/deployment/timeseries}
  - id: same-work
    title: "`timeseries` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: metrics-store/deployment/timeseries}
  - id: true-labels
    title: "`node-01` keeps its `disk` label"
    checks:
      - {check: nodes-unchanged, nodes: [node-01], labels: [disk]}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: metrics-store/deployment/timeseries}
      - {check: kept-off, workload: metrics-store/deployment/timeseries, nodes: [control-plane]}

variants:
  metrics-store: [telemetry, tsdb]
  timeseries: [sample-store, collector]
  node-02: [worker-#, storage-#]
  nvme: [fast, flash]
