format: 1
title: Three kinds of Pending
topics: [how pods get a node, pod phases, images, configuration]
style: incident
level: beginner
cka: true
minutes: 15

story: |
  Three services were released to namespace `webshop` together, and the dashboard has all their pods in the phase Pending. A colleague wants to add nodes.

  According to the release notes, all three run `nginx:1.29-alpine`, `pricing` reads its `CURRENCY` from the team's settings in that namespace, and `recommender` was sized at 512 millicores.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/webshop.yaml

symptom:
  - {check: pod-state, workload: webshop/deployment/catalog, states: [ErrImagePull, ImagePullBackOff]}
  - {check: pod-state, workload: webshop/deployment/pricing, states: [CreateContainerConfigError]}
  - {check: pending, workload: webshop/deployment/recommender}

goals:
  - id: browsing
    title: "`catalog` is ready, as the release notes describe it"
    points: 35
    checks:
      - {check: ready, workload: webshop/deployment/catalog}
      - {check: runs-image, workload: webshop/deployment/catalog, image: "nginx:1.29-alpine"}
  - id: priced
    title: "`pricing` is ready, and takes the team's `CURRENCY` from a ConfigMap"
    points: 35
    checks:
      - {check: ready, workload: webshop/deployment/pricing}
      - {check: variable, workload: webshop/deployment/pricing, name: CURRENCY, value: EUR}
  - id: recommending
    title: "`recommender` is ready, with the CPU request that it was sized at"
    points: 30
    checks:
      - {check: ready, workload: webshop/deployment/recommender}
      - {check: requests, workload: webshop/deployment/recommender, cpu: {at-least: 512m, at-most: 512m}}

guards:
  - id: same-work
    title: Beyond what the release notes correct, each keeps its replicas, image, command and requests
    checks:
      - {check: workload-intact, workload: webshop/deployment/catalog, may-change: [image]}
      - {check: workload-intact, workload: webshop/deployment/pricing}
      - {check: workload-intact, workload: webshop/deployment/recommender, may-change: [requests]}
      - {check: requests, workload: webshop/deployment/recommender, memory: {at-least: 128Mi}}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: webshop/deployment/catalog}
      - {check: scheduler-placed, workload: webshop/deployment/pricing}
      - {check: scheduler-placed, workload: webshop/deployment/recommender}
      - {check: kept-off, workload: webshop/deployment/catalog, nodes: [control-plane]}
      - {check: kept-off, workload: webshop/deployment/pricing, nodes: [control-plane]}
      - {check: kept-off, workload: webshop/deployment/recommender, nodes: [control-plane]}

variants:
  webshop: [retail-#, outlet-#]
  catalog: [inventory, listings]
  recommender: [suggester, upsell]
  EUR: [CHF, SEK]
  pricing-settings: [pricing-values, price-settings]
