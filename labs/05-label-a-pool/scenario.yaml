format: 1
title: Give a team its own pool
topics: [choosing nodes, nodeSelector, labels]
style: task
level: beginner
cka: true
minutes: 10

story: |
  The team behind `indexer`, in namespace `search`, has been given two workers, `node-02` and `node-03`. The platform marks such a pool with a label. The index is useless on a spinning disk, and the nodes' `disk` label tells which have an SSD.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {disk: ssd}}
    - {name: node-02, labels: {disk: ssd}, joins-later: true}
    - {name: node-03, labels: {disk: hdd}, joins-later: true}

stage:
  - apply: manifests/search.yaml
  - join: node-02
  - join: node-03

symptom:
  - {check: runs-on, workload: search/deployment/indexer, nodes: [node-01]}

goals:
  - id: labelled
    title: "`node-02` and `node-03` have the label `pool=lookup`"
    points: 30
    checks:
      - {check: node-labels, nodes: [node-02, node-03], label: pool=lookup}
  - id: confined
    title: Both replicas of `indexer` are ready, and a rule holds them to nodes that have both `pool=lookup` and `disk=ssd`
    points: 70
    checks:
      - {check: ready, workload: search/deployment/indexer}
      - {check: runs-on, workload: search/deployment/indexer, nodes: [node-02]}
      - {check: confined, workload: search/deployment/indexer, label: pool=lookup}
      - {check: confined, workload: search/deployment/indexer, label: disk=ssd}

guards:
  - id: same-work
    title: "`indexer` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: search/deployment/indexer}
  - id: true-labels
    title: No other node joins the pool, and every node keeps its `disk` label
    checks:
      - {check: nodes-unchanged, nodes: [control-plane, node-01], labels: [pool]}
      - {check: nodes-unchanged, labels: [disk]}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: search/deployment/indexer}
      - {check: kept-off, workload: search/deployment/indexer, nodes: [control-plane]}

variants:
  search: [discovery-#, finder-#]
  indexer: [crawler, ranker]
  lookup: [retrieval, catalogue]
  node-02: [worker-b, node-12]
  node-03: [worker-c, node-13]
