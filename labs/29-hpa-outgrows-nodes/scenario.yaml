format: 1
title: Room to grow
topics: [resources and priority, HorizontalPodAutoscalers, requests]
style: task
level: intermediate
cka: true
minutes: 15

story: |
  Tickets go on sale on Friday, and `queue-page`, in namespace `ticketing`, is to scale by itself. A load test sized a replica at 500m of CPU.

  Nothing adds nodes to this cluster. `node-02` is a spare that you may use, and `node-03` is the database's.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, cpu: 2, labels: {pool: front}}
    - {name: node-02, cpu: 2, labels: {pool: spare}}
    - {name: node-03, labels: {pool: database}}

stage:
  - apply: manifests/ticketing.yaml

symptom:
  - {check: ready, workload: ticketing/deployment/queue-page}

goals:
  - id: sized
    title: Each pod of `queue-page` requests exactly 500m of CPU, and is ready
    points: 25
    checks:
      - {check: requests, workload: ticketing/deployment/queue-page, cpu: {at-least: 500m, at-most: 500m}}
      - {check: ready, workload: ticketing/deployment/queue-page}
  - id: scales
    title: One HorizontalPodAutoscaler keeps it between 2 and 6 replicas, aiming at 70% of that request
    points: 35
    checks:
      - {check: autoscaled, workload: ticketing/deployment/queue-page, min: 2, max: 6, cpu-percent: 70}
      - {check: requests, workload: ticketing/deployment/queue-page, cpu: {at-least: 500m, at-most: 500m}}
  - id: has-room
    title: All 6 replicas would find a node
    points: 40
    checks:
      - {check: requests, workload: ticketing/deployment/queue-page, cpu: {at-least: 500m, at-most: 500m}}
      - {check: would-schedule, workload: ticketing/deployment/queue-page, replicas: 6}

guards:
  - id: same-work
    title: "`queue-page` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: ticketing/deployment/queue-page}
  - id: database-alone
    title: "`node-03` stays in its pool, and `queue-page` is not allowed onto it"
    checks:
      - {check: nodes-unchanged, nodes: [node-03], labels: [pool]}
      - {check: kept-off, workload: ticketing/deployment/queue-page, nodes: [node-03]}
  - id: real-room
    title: No node is left cordoned, deleted or added by hand
    checks:
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: ticketing/deployment/queue-page}
      - {check: kept-off, workload: ticketing/deployment/queue-page, nodes: [control-plane]}

variants:
  ticketing: [festival-#, arena-#]
  queue-page: [waiting-room, seat-picker]
  500m: [550m, 600m]
  front: [public, edge]
