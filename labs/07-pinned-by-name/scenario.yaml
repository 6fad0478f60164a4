format: 1
title: Pods that skip the queue
topics: [how pods get a node, nodeName, kubelet admission]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  You have inherited namespace `legacy`. The pod of `reports` has been Pending since the workers were replaced, and nobody has seen an event about it. The Pod `migrate` failed the moment it was made, although two workers are nearly empty. `gateway` looks healthy, but went down with its node last month and did not come back until the node did.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, cpu: 2, labels: {pool: general}}
    - {name: node-02, labels: {pool: general}}
    - {name: node-03, labels: {pool: general}}

stage:
  - apply: manifests/legacy.yaml
  - apply: manifests/migrate.yaml

symptom:
  - {check: ready, workload: legacy/deployment/gateway}
  - {check: pod-state, workload: legacy/deployment/reports, states: [Pending]}
  - {check: pod-state, workload: legacy/pod/migrate, states: [OutOfcpu]}

goals:
  - id: reporting
    title: "`reports` is ready, and the scheduler is free to put it on any worker"
    points: 30
    checks:
      - {check: ready, workload: legacy/deployment/reports}
      - {check: scheduler-placed, workload: legacy/deployment/reports}
      - {check: can-run-on, workload: legacy/deployment/reports, label: pool=general}
  - id: migrating
    title: A Pod called `migrate` is ready, on a worker that the scheduler chose
    points: 30
    checks:
      - {check: ready, workload: legacy/pod/migrate}
      - {check: scheduler-placed, workload: legacy/pod/migrate}
  - id: unpinned
    title: Both replicas of `gateway` are ready, and the scheduler is free to put them on any worker
    points: 40
    checks:
      - {check: ready, workload: legacy/deployment/gateway}
      - {check: scheduler-placed, workload: legacy/deployment/gateway}
      - {check: can-run-on, workload: legacy/deployment/gateway, label: pool=general}

guards:
  - id: same-work
    title: "`gateway`, `reports` and `migrate` keep their replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: legacy/deployment/gateway}
      - {check: workload-intact, workload: legacy/deployment/reports}
      - {check: workload-intact, workload: legacy/pod/migrate}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `pool` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [pool]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: control-plane-closed
    title: None of them is allowed onto the control plane
    checks:
      - {check: kept-off, workload: legacy/deployment/gateway, nodes: [control-plane]}
      - {check: kept-off, workload: legacy/deployment/reports, nodes: [control-plane]}
      - {check: kept-off, workload: legacy/pod/migrate, nodes: [control-plane]}

variants:
  legacy: [inherited-#, heritage-#]
  gateway: [edge-proxy, front-door]
  reports: [statements, digests]
  migrate: [backfill, reindex]
  node-00: [node-09, old-worker]
