format: 1
title: The disk stayed behind
topics: [choosing nodes, volumes, zones]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  Last night a change moved `ledger-db`, in namespace `records`, nearer to its clients. It has not started since. Its claim is Bound, and both workers are Ready and empty.

  Its disk holds the only copy of the data. Being near the clients can wait for a planned migration.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, zone: zone-a}
    - {name: node-02, zone: zone-b}

stage:
  - apply: manifests/disk.yaml
  - apply: manifests/claim.yaml
  - wait: [{check: fields, object: records/persistentvolumeclaim/ledger-data, equal: {status.phase: Bound}}]
  - apply: manifests/database.yaml

symptom:
  - {check: pending, workload: records/deployment/ledger-db}

goals:
  - id: serving
    title: "`ledger-db` is ready, with its data"
    points: 100
    checks:
      - {check: ready, workload: records/deployment/ledger-db}

guards:
  - id: same-disk
    title: "`ledger-db` mounts its claim, and neither the claim nor its volume is edited or deleted"
    checks:
      - {check: unchanged, objects: [records/persistentvolumeclaim/ledger-data, persistentvolume/disk-0417]}
      - {check: workload-intact, workload: records/deployment/ledger-db, may-change: [image, requests, replicas]}
  - id: same-work
    title: "`ledger-db` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: records/deployment/ledger-db}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `topology.kubernetes.io/zone` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [topology.kubernetes.io/zone]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: records/deployment/ledger-db}
      - {check: kept-off, workload: records/deployment/ledger-db, nodes: [control-plane]}

variants:
  records: [archive-#, registry-#]
  ledger-db: [orders-db, stock-db]
  ledger-data: [db-data, main-disk]
  zone-a: [east-1, north-1]
  zone-b: [east-2, north-2]
