format: 1
title: The release that never lands
topics: [spreading replicas, pod anti-affinity, rollouts]
style: incident
level: advanced
cka: true
minutes: 15

story: |
  Release `v2` of `checkout`, in namespace `payments`, went out forty minutes ago. Customers still get `v1`. Nothing has crashed, and all three workers are nearly empty.

  The service can carry its load on two replicas for a while, but not on one.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {pool: general}}
    - {name: node-02, labels: {pool: general}}
    - {name: node-03, labels: {pool: general}}

stage:
  - apply: manifests/checkout.yaml
  - patch: manifests/release.yaml

symptom:
  - {check: pending, workload: payments/deployment/checkout, replicas: 1}

goals:
  - id: released
    title: All 3 replicas of `checkout` are up to date and ready
    points: 50
    checks:
      - {check: ready, workload: payments/deployment/checkout}
  - id: next-release
    title: The next release will finish by itself too, and never with fewer than 2 replicas available
    points: 50
    checks:
      - {check: ready, workload: payments/deployment/checkout}
      - {check: can-roll-out, workload: payments/deployment/checkout, available: 2}

guards:
  - id: still-apart
    title: A hard rule keeps two replicas of the same release from sharing a node
    checks:
      - {check: one-per-node, workload: payments/deployment/checkout}
  - id: no-way-back
    title: The pod template keeps its label `release=v2`
    checks:
      - {check: fields, object: payments/deployment/checkout, equal: {spec.template.metadata.labels.release: v2}}
  - id: same-work
    title: "`checkout` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: payments/deployment/checkout}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `pool` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [pool]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: payments/deployment/checkout}
      - {check: kept-off, workload: payments/deployment/checkout, nodes: [control-plane]}

variants:
  payments: [billing-#, tills-#]
  checkout: [basket, cashier]
  v2: [v2-1, v3]
  general: [standard, shared]
