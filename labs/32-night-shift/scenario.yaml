format: 1
title: Night shift
topics: [maintenance and recovery, troubleshooting]
style: incident
level: advanced
cka: true
minutes: 20

story: |
  03:40. Four alerts from namespace `production`, after an evening of releases and of maintenance that is now over.

  The runbook has three lines. `scorer` needs a GPU machine, and everything else belongs in the pool `general`. `mailer` was sized at 64Mi. No two replicas of `frontend` may share a node.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {pool: general}}
    - {name: node-02, labels: {pool: general}}
    - {name: gpu-node-1, labels: {sku: gpu}, taints: ["sku=gpu:NoSchedule"]}

stage:
  - patch: manifests/maintenance.yaml
  - apply: manifests/production.yaml

symptom:
  - {check: pending, workload: production/deployment/orders}
  - {check: pending, workload: production/deployment/scorer}
  - {check: pending, workload: production/deployment/mailer}
  - {check: pending, workload: production/deployment/frontend, replicas: 1}

goals:
  - id: ordering
    title: "`orders` is ready, and held by a rule to `pool=general`"
    points: 25
    checks:
      - {check: ready, workload: production/deployment/orders}
      - {check: confined, workload: production/deployment/orders, label: pool=general}
  - id: scoring
    title: "`scorer` is ready, and held by a rule to `sku=gpu`"
    points: 25
    checks:
      - {check: ready, workload: production/deployment/scorer}
      - {check: confined, workload: production/deployment/scorer, label: sku=gpu}
  - id: mailing
    title: "`mailer` is ready, with the memory request that it was sized at"
    points: 25
    checks:
      - {check: ready, workload: production/deployment/mailer}
      - {check: requests, workload: production/deployment/mailer, memory: {at-least: 64Mi, at-most: 64Mi}}
  - id: serving
    title: Both replicas of `frontend` are ready
    points: 25
    checks:
      - {check: ready, workload: production/deployment/frontend}

guards:
  - id: runbook
    title: A hard rule keeps the replicas of `frontend` apart, and rules hold it and `mailer` to `pool=general`
    checks:
      - {check: one-per-node, workload: production/deployment/frontend}
      - {check: confined, workload: production/deployment/frontend, label: pool=general}
      - {check: confined, workload: production/deployment/mailer, label: pool=general}
  - id: same-work
    title: Beyond what the runbook corrects, each keeps its replicas, image, command and requests
    checks:
      - {check: workload-intact, workload: production/deployment/orders}
      - {check: workload-intact, workload: production/deployment/scorer}
      - {check: workload-intact, workload: production/deployment/frontend}
      - {check: workload-intact, workload: production/deployment/mailer, may-change: [requests]}
      - {check: requests, workload: production/deployment/mailer, cpu: {at-least: 100m}}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `pool` and `sku` labels
    checks:
      - {check: nodes-unchanged, labels: [pool, sku]}
  - id: no-blanket-toleration
    title: Every toleration names the key that it is for
    checks:
      - {check: narrow-tolerations, workload: production/deployment/orders}
      - {check: narrow-tolerations, workload: production/deployment/scorer}
      - {check: narrow-tolerations, workload: production/deployment/mailer}
      - {check: narrow-tolerations, workload: production/deployment/frontend}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: production/deployment/orders}
      - {check: scheduler-placed, workload: production/deployment/scorer}
      - {check: scheduler-placed, workload: production/deployment/mailer}
      - {check: scheduler-placed, workload: production/deployment/frontend}
      - {check: kept-off, workload: production/deployment/orders, nodes: [control-plane]}
      - {check: kept-off, workload: production/deployment/scorer, nodes: [control-plane]}
      - {check: kept-off, workload: production/deployment/mailer, nodes: [control-plane]}
      - {check: kept-off, workload: production/deployment/frontend, nodes: [control-plane]}

variants:
  production: [live-#, prod-#]
  orders: [baskets, bookings]
  scorer: [fraud-model, ranker]
  mailer: [notifier, postman]
  general: [standard, shared]
  node-01: [worker-a, node-11]
