format: 1
title: A wish written as a law
topics: [choosing nodes, node affinity, zones]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  `renderer`, in namespace `studio`, was scaled to six replicas for a deadline, and three of them wait while a worker stands empty.

  Its assets are stored in `zone-a`, so it is a little faster and cheaper there, but it works anywhere. One thing is law: it may run only on nodes labelled `compliance=general`.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, zone: zone-a, labels: {compliance: general}}
    - {name: node-02, zone: zone-b, labels: {compliance: general}}
    - {name: node-03, zone: zone-a, labels: {compliance: regulated}}

stage:
  - apply: manifests/studio.yaml

symptom:
  - {check: pending, workload: studio/deployment/renderer, replicas: 3}

goals:
  - id: serving
    title: All 6 replicas of `renderer` are ready
    points: 60
    checks:
      - {check: ready, workload: studio/deployment/renderer}
  - id: near-its-assets
    title: Its node affinity still favours `zone-a`, and allows other zones
    points: 40
    checks:
      - {check: ready, workload: studio/deployment/renderer}
      - {check: prefers, workload: studio/deployment/renderer, label: topology.kubernetes.io/zone=zone-a}

guards:
  - id: lawful
    title: A rule holds `renderer` to nodes labelled `compliance=general`
    checks:
      - {check: confined, workload: studio/deployment/renderer, label: compliance=general}
  - id: same-work
    title: "`renderer` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: studio/deployment/renderer}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `compliance` and `topology.kubernetes.io/zone` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [compliance, topology.kubernetes.io/zone]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: studio/deployment/renderer}
      - {check: kept-off, workload: studio/deployment/renderer, nodes: [control-plane]}

variants:
  studio: [animation-#, effects-#]
  renderer: [encoder, compositor]
  zone-a: [east-1, north-1]
  zone-b: [east-2, north-2]
  1100m: [1050m, 1200m]
