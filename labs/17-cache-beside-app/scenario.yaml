format: 1
title: A cache next to each server
topics: [spreading replicas, pod affinity, namespaces]
style: task
level: advanced
cka: true
minutes: 15

story: |
  Each replica of `web`, in namespace `storefront`, should have a replica of `page-cache` on its own node. The cache belongs to another team, and lives in namespace `caching`. Today every request to it crosses the network.

  `web` changes pools now and then, without notice.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, zone: zone-a, labels: {tier: front}, joins-later: true}
    - {name: node-02, zone: zone-a, labels: {tier: front}, joins-later: true}
    - {name: node-03, zone: zone-a}

stage:
  - apply: manifests/cache.yaml
  - join: node-01
  - join: node-02
  - apply: manifests/web.yaml

symptom:
  - {check: runs-on, workload: caching/deployment/page-cache, nodes: [node-03]}
  - {check: ready, workload: storefront/deployment/web}

goals:
  - id: beside
    title: Both replicas of `page-cache` are ready, and a hard rule lets them start only on a node that runs a `web` pod
    points: 60
    checks:
      - {check: ready, workload: caching/deployment/page-cache}
      - {check: beside, workload: caching/deployment/page-cache, other: storefront/deployment/web}
  - id: one-each
    title: A hard rule keeps two `page-cache` pods from sharing a node
    points: 40
    checks:
      - {check: ready, workload: caching/deployment/page-cache}
      - {check: one-per-node, workload: caching/deployment/page-cache}

guards:
  - id: neighbour-untouched
    title: "`web` keeps running, unchanged"
    checks:
      - {check: others-unchanged, namespaces: [storefront]}
      - {check: undisturbed, workload: storefront/deployment/web}
  - id: same-work
    title: "`page-cache` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: caching/deployment/page-cache}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `tier` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [tier]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: caching/deployment/page-cache}
      - {check: kept-off, workload: caching/deployment/page-cache, nodes: [control-plane]}

variants:
  caching: [accelerators-#, edge-cache-#]
  page-cache: [hot-cache, fragment-store]
  storefront: [boutique, market]
  web: [portal, shopfront]
