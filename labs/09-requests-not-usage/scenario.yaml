format: 1
title: Idle, and full
topics: [resources and priority, requests, kubectl top]
style: incident
level: beginner
cka: true
minutes: 15

story: |
  `importer`, new in namespace `fulfilment`, will not start, yet the graphs show both workers nearly idle. Its request was measured in a load test and is right. Nobody remembers where the figures of its neighbour `orders` came from.

  There is no budget for a node. It is the busiest hour, so what you measure now is the peak.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, cpu: 2}
    - {name: node-02, cpu: 2}

stage:
  - apply: manifests/orders.yaml
  - apply: manifests/importer.yaml

symptom:
  - {check: pending, workload: fulfilment/deployment/importer}
  - {check: ready, workload: fulfilment/deployment/orders}

goals:
  - id: importing
    title: "`importer` is ready"
    points: 50
    checks:
      - {check: ready, workload: fulfilment/deployment/importer}
  - id: right-sized
    title: All 4 replicas of `orders` are ready, and each requests no more than twice the CPU that it uses
    points: 50
    checks:
      - {check: ready, workload: fulfilment/deployment/orders}
      - {check: requests, workload: fulfilment/deployment/orders, cpu: {at-most: 240m}}

guards:
  - id: enough
    title: "`orders` requests at least the CPU and memory that it uses, and keeps its replicas, image and command"
    checks:
      - {check: workload-intact, workload: fulfilment/deployment/orders, may-change: [requests]}
      - {check: requests, workload: fulfilment/deployment/orders, cpu: {at-least: 120m}, memory: {at-least: 180Mi}}
  - id: same-work
    title: "`importer` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: fulfilment/deployment/importer}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: fulfilment/deployment/orders}
      - {check: scheduler-placed, workload: fulfilment/deployment/importer}
      - {check: kept-off, workload: fulfilment/deployment/orders, nodes: [control-plane]}
      - {check: kept-off, workload: fulfilment/deployment/importer, nodes: [control-plane]}

variants:
  fulfilment: [dispatch-#, logistics-#]
  orders: [baskets, bookings]
  importer: [feed-loader, sync-worker]
  900m: [880m, 920m]
  1200m: [1150m, 1250m]
