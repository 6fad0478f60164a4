format: 1
title: Four pools, kept pure
topics: [taints and tolerations, node pools, nodeSelector]
style: task
level: intermediate
cka: true
minutes: 20

story: |
  The cluster has grown from one worker to four, each the first of a pool that its `pool` label names. The four Deployments in namespace `mediahouse` all still run on the old one.

  Move each to its pool. A pod that says nothing about pools must only ever land in `user`.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {pool: user}}
    - {name: system-01, labels: {pool: system}, joins-later: true}
    - {name: gpu-01, labels: {pool: gpu}, joins-later: true}
    - {name: spot-01, labels: {pool: spot}, joins-later: true}

stage:
  - apply: manifests/workloads.yaml
  - join: system-01
  - join: gpu-01
  - join: spot-01

symptom:
  - {check: runs-on, workload: mediahouse/deployment/transcoder, nodes: [node-01]}

goals:
  - id: system-pool
    title: "`dns-cache` is ready, and held by a rule to the pool `system`, whose node has the taint `pool=system:NoSchedule`"
    points: 25
    checks:
      - {check: ready, workload: mediahouse/deployment/dns-cache}
      - {check: confined, workload: mediahouse/deployment/dns-cache, label: pool=system}
      - {check: can-run-on, workload: mediahouse/deployment/dns-cache, label: pool=system}
      - {check: tainted, nodes: [system-01], taint: "pool=system:NoSchedule"}
  - id: user-pool
    title: "`storefront` is ready, and held by a rule to the pool `user`"
    points: 25
    checks:
      - {check: ready, workload: mediahouse/deployment/storefront}
      - {check: confined, workload: mediahouse/deployment/storefront, label: pool=user}
      - {check: can-run-on, workload: mediahouse/deployment/storefront, label: pool=user}
  - id: gpu-pool
    title: "`transcoder` is ready, and held by a rule to the pool `gpu`, whose node has the taint `pool=gpu:NoSchedule`"
    points: 25
    checks:
      - {check: ready, workload: mediahouse/deployment/transcoder}
      - {check: confined, workload: mediahouse/deployment/transcoder, label: pool=gpu}
      - {check: can-run-on, workload: mediahouse/deployment/transcoder, label: pool=gpu}
      - {check: tainted, nodes: [gpu-01], taint: "pool=gpu:NoSchedule"}
  - id: spot-pool
    title: "`crawler` is ready, and held by a rule to the pool `spot`, whose node has the taint `pool=spot:NoSchedule`"
    points: 25
    checks:
      - {check: ready, workload: mediahouse/deployment/crawler}
      - {check: confined, workload: mediahouse/deployment/crawler, label: pool=spot}
      - {check: can-run-on, workload: mediahouse/deployment/crawler, label: pool=spot}
      - {check: tainted, nodes: [spot-01], taint: "pool=spot:NoSchedule"}

guards:
  - id: same-work
    title: "`dns-cache`, `storefront`, `transcoder` and `crawler` keep their replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: mediahouse/deployment/dns-cache}
      - {check: workload-intact, workload: mediahouse/deployment/storefront}
      - {check: workload-intact, workload: mediahouse/deployment/transcoder}
      - {check: workload-intact, workload: mediahouse/deployment/crawler}
  - id: pools-as-labelled
    title: Every node keeps its `pool` label and stays in service, and `node-01` gets no taint
    checks:
      - {check: nodes-unchanged, labels: [pool], taints: false}
      - {check: nodes-unchanged, nodes: [node-01]}
      - {check: in-service}
  - id: no-blanket-toleration
    title: Every toleration names the key that it is for
    checks:
      - {check: narrow-tolerations, workload: mediahouse/deployment/dns-cache}
      - {check: narrow-tolerations, workload: mediahouse/deployment/storefront}
      - {check: narrow-tolerations, workload: mediahouse/deployment/transcoder}
      - {check: narrow-tolerations, workload: mediahouse/deployment/crawler}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: mediahouse/deployment/dns-cache}
      - {check: scheduler-placed, workload: mediahouse/deployment/storefront}
      - {check: scheduler-placed, workload: mediahouse/deployment/transcoder}
      - {check: scheduler-placed, workload: mediahouse/deployment/crawler}
      - {check: kept-off, workload: mediahouse/deployment/dns-cache, nodes: [control-plane]}
      - {check: kept-off, workload: mediahouse/deployment/storefront, nodes: [control-plane]}
      - {check: kept-off, workload: mediahouse/deployment/transcoder, nodes: [control-plane]}
      - {check: kept-off, workload: mediahouse/deployment/crawler, nodes: [control-plane]}

variants:
  mediahouse: [broadcast-#, newsroom-#]
  transcoder: [upscaler, captioner]
  crawler: [link-checker, thumbnailer]
  spot: [preemptible, low-cost]
  storefront: [homepage, player]
