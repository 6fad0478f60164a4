format: 1
title: One node, three equal shares
topics: [resources and priority, allocatable, init containers, sidecars]
style: task
level: advanced
cka: true
minutes: 20

story: |
  `node-01` is set aside for the three replicas of `wiki`, in namespace `intranet`. Only one of them runs. Each pod has an init container, a sidecar and the main container, which is also called `wiki`.

  Set the requests so that all three run, and so that the main containers get nearly all that the node has left to give.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, reserved: {cpu: 200m, memory: 512Mi}}

stage:
  - apply: manifests/wiki.yaml

symptom:
  - {check: pending, workload: intranet/deployment/wiki, replicas: 2}

goals:
  - id: serving
    title: All 3 replicas of `wiki` are ready
    points: 40
    checks:
      - {check: ready, workload: intranet/deployment/wiki}
  - id: fair-share
    title: The main container requests at least 85% of the most CPU, and of the most memory, with which all three would still fit
    points: 60
    checks:
      - {check: ready, workload: intranet/deployment/wiki}
      - {check: requests, workload: intranet/deployment/wiki, container: wiki, cpu: {at-least: 878m}, memory: {at-least: 2052Mi}}

guards:
  - id: helpers-provided-for
    title: "`log-shipper` keeps its requests, and `warm-cache` requests at least 100m of CPU and 128Mi of memory"
    checks:
      - {check: requests, workload: intranet/deployment/wiki, container: log-shipper, cpu: {at-least: 200m, at-most: 200m}, memory: {at-least: 128Mi, at-most: 128Mi}}
      - {check: requests, workload: intranet/deployment/wiki, container: warm-cache, cpu: {at-least: 100m}, memory: {at-least: 128Mi}}
  - id: same-work
    title: "`wiki` keeps its replicas, containers, images and commands"
    checks:
      - {check: workload-intact, workload: intranet/deployment/wiki, may-change: [requests]}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: intranet/deployment/wiki}
      - {check: kept-off, workload: intranet/deployment/wiki, nodes: [control-plane]}

variants:
  intranet: [knowledge-#, internal-#]
  wiki: [handbook, forum]
  warm-cache: [fetch-theme, prime-index]
  log-shipper: [log-relay, metrics-relay]
  node-01: [worker-a, node-11]
