format: 1
title: On call at Pixel Burrow
topics:
- assignment
level: beginner
minutes: 8
story: 'Pixel Burrow runs an online game. You are taking over from the night shift.
  The person who knows this cluster best left last month. The runbook is correct:
  make the cluster agree with it.


  **Alerts**


  - `item-shop` has no ready pod.


  **Runbook: the nodes.** They have no other taints or cordons than these.


  - The pool `apps` has the label `pool=apps`. By zone: `apps-02` in `eu-west-1a`;
  `apps-01` in `eu-west-1c`. `apps-03` in `eu-west-1b` is its spare: it has the label,
  stays cordoned, and runs no replicas.

  - The pool `regulated` has the label `pool=regulated` and the taint `pixel.test/reserved=regulated:NoSchedule`.
  By zone: `regulated-01` in `eu-west-1b`.

  - `control-plane` keeps its taint, and runs no service.


  **Runbook: the services.** CPU and memory are the exact requests of one pod.


  | Service | Kind | Namespace | Pool | Replicas | CPU | Memory |

  | :-- | :-- | :-- | :-- | :-- | :-- | :-- |

  | lobby | Deployment | store | apps | 4 | 400m | 384Mi |

  | item-shop | Deployment | social | regulated | 1 | 1500m | 2Gi |

  | quests | Deployment | social | apps | 1 | 250m | 192Mi |

  | chat | Deployment | social | apps | 2 | 100m | 384Mi |


  - `lobby` is where players arrive. The loss of any zone must leave at least 2 of
  its pods, and it needs a hard or soft constraint that spreads it over zones. One
  disruption budget lets exactly one of its pods be evicted at a time. It uses the
  RuntimeClass `confined`. That class adds 120m CPU to each pod, and must have no
  node selector of its own. It has a readiness probe for the page `/`, on port 80.
  The Service of the same name selects its pods and no others, and takes requests
  on port 80.

  - `item-shop` handles card numbers.

  - `quests` hands out the daily quests. It needs no selector, as long as taints keep
  it out of the other pools. It reads `FEATURE_SET=stable` from a ConfigMap. It has
  a readiness probe for the page `/`, on port 80.

  - `chat` carries the players'' messages. It must survive the loss of any node, and
  have a hard or soft constraint that spreads it over nodes.


  **Runbook: policy**


  - Every service runs `nginx:1.29-alpine`, and keeps its containers and commands.
  Any revision that works will do. The default scheduler must be able to place its
  next pod with no help.

  - Probes are HTTP requests to the pod. A readiness probe must notice a hang within
  30 seconds.

  - Unless its entry says otherwise, a service requires its pool''s label, and may
  use every node of the pool. It tolerates the taints of the pools where it runs,
  and no other taint key.

  - The nodes'' labels for host name, operating system and architecture are true,
  and stay as they are.

  - The LimitRange `sizes` in `store` sets a minimum of 64Mi for a container, and
  a default memory limit of 2Gi.

  - You may change whatever this runbook does not mention. Outside `kube-system`,
  you may also remove it.

  '
layout:
  nodes:
  - name: control-plane
    control-plane: true
    cpu: '2'
    memory: 4Gi
  - name: apps-01
    cpu: '4'
    memory: 16Gi
    labels:
      pool: apps
      topology.kubernetes.io/zone: eu-west-1c
  - name: apps-02
    cpu: '4'
    memory: 16Gi
    labels:
      pool: apps
      topology.kubernetes.io/zone: eu-west-1a
  - name: apps-03
    cpu: '4'
    memory: 16Gi
    labels:
      pool: apps
      topology.kubernetes.io/zone: eu-west-1b
  - name: regulated-01
    cpu: '4'
    memory: 16Gi
    labels:
      pool: regulated
      topology.kubernetes.io/zone: eu-west-1b
    taints:
    - pixel.test/reserved=regulated:NoSchedule
stage:
- apply: manifests/1.yaml
- patch: manifests/2.yaml
- apply: manifests/3.yaml
symptom:
- check: no-handmade-nodes
- check: ready
  workload: store/deployment/lobby
  replicas: 4
- check: runs-on
  workload: store/deployment/lobby
  nodes:
  - apps-01
  - apps-02
- check: survives-zone-loss
  workload: store/deployment/lobby
  leaves: 2
- check: budget
  workload: store/deployment/lobby
  keeps: 3
- check: serves
  workload: store/deployment/lobby
  service: lobby
  port: 80
  listens-on: 80
  symptom-only: true
- check: ready
  workload: social/deployment/quests
  replicas: 1
- check: runs-on
  workload: social/deployment/quests
  nodes:
  - apps-01
  - apps-02
- check: ready
  workload: social/deployment/chat
  replicas: 2
- check: runs-on
  workload: social/deployment/chat
  nodes:
  - apps-01
  - apps-02
- check: survives-node-loss
  workload: social/deployment/chat
goals:
- id: lobby
  title: '`lobby` meets the runbook'
  points: 20
  alert:
  - check: ready
    workload: store/deployment/lobby
    replicas: 4
  - check: runs-on
    workload: store/deployment/lobby
    nodes:
    - apps-01
    - apps-02
  - check: survives-zone-loss
    workload: store/deployment/lobby
    leaves: 2
  - check: budget
    workload: store/deployment/lobby
    keeps: 3
  - check: serves
    workload: store/deployment/lobby
    service: lobby
    port: 80
    listens-on: 80
    symptom-only: true
  checks:
  - check: scheduler-placed
    workload: store/deployment/lobby
  - check: fields
    object: store/deployment/lobby
    equal:
      spec.template.spec.schedulingGates: null
  - check: confined
    workload: store/deployment/lobby
    label: pool=apps
  - check: tolerates-only
    workload: store/deployment/lobby
    taint-keys: []
  - check: spread-rule
    workload: store/deployment/lobby
    topology-key: topology.kubernetes.io/zone
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJzdG9yZS9kZXBsb3ltZW50L2xvYmJ5IiwgImNwdSI6IHsiYXQtbGVhc3QiOiAiNDAwbSIsICJhdC1tb3N0IjogIjQwMG0ifSwgIm1lbW9yeSI6IHsiYXQtbGVhc3QiOiAiMzg0TWkiLCAiYXQtbW9zdCI6ICIzODRNaSJ9LCAiY29udGFpbmVyIjogImxvYmJ5In0=
  - check: runs-image
    workload: store/deployment/lobby
    image: nginx:1.29-alpine
  - check: workload-intact
    workload: store/deployment/lobby
    may-change:
    - image
    - requests
    - replicas
    - claims
  - check: fields
    object: store/deployment/lobby
    equal:
      spec.template.spec.runtimeClassName: confined
  - check: probe
    workload: store/deployment/lobby
    kind: readiness
    acts-within: 30
    port: 80
    paths:
    - /
    - /index.html
    - /50x.html
- id: item-shop
  title: '`item-shop` meets the runbook'
  points: 20
  alert:
  - check: ready
    workload: social/deployment/item-shop
    replicas: 1
  - check: runs-on
    workload: social/deployment/item-shop
    nodes:
    - regulated-01
  checks:
  - check: scheduler-placed
    workload: social/deployment/item-shop
  - check: fields
    object: social/deployment/item-shop
    equal:
      spec.template.spec.schedulingGates: null
  - check: confined
    workload: social/deployment/item-shop
    label: pool=regulated
  - check: tolerates
    workload: social/deployment/item-shop
    taint: pixel.test/reserved=regulated:NoSchedule
  - check: tolerates-only
    workload: social/deployment/item-shop
    taint-keys:
    - pixel.test/reserved
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJzb2NpYWwvZGVwbG95bWVudC9pdGVtLXNob3AiLCAiY3B1IjogeyJhdC1sZWFzdCI6ICIxNTAwbSIsICJhdC1tb3N0IjogIjE1MDBtIn0sICJtZW1vcnkiOiB7ImF0LWxlYXN0IjogIjJHaSIsICJhdC1tb3N0IjogIjJHaSJ9fQ==
  - check: runs-image
    workload: social/deployment/item-shop
    image: nginx:1.29-alpine
  - check: workload-intact
    workload: social/deployment/item-shop
    may-change:
    - image
    - requests
    - replicas
    - claims
- id: quests
  title: '`quests` meets the runbook'
  points: 20
  alert:
  - check: ready
    workload: social/deployment/quests
    replicas: 1
  - check: runs-on
    workload: social/deployment/quests
    nodes:
    - apps-01
    - apps-02
  checks:
  - check: scheduler-placed
    workload: social/deployment/quests
  - check: fields
    object: social/deployment/quests
    equal:
      spec.template.spec.schedulingGates: null
  - check: kept-off
    workload: social/deployment/quests
    nodes:
    - regulated-01
  - check: tolerates-only
    workload: social/deployment/quests
    taint-keys: []
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJzb2NpYWwvZGVwbG95bWVudC9xdWVzdHMiLCAiY3B1IjogeyJhdC1sZWFzdCI6ICIyNTBtIiwgImF0LW1vc3QiOiAiMjUwbSJ9LCAibWVtb3J5IjogeyJhdC1sZWFzdCI6ICIxOTJNaSIsICJhdC1tb3N0IjogIjE5Mk1pIn19
  - check: runs-image
    workload: social/deployment/quests
    image: nginx:1.29-alpine
  - check: workload-intact
    workload: social/deployment/quests
    may-change:
    - image
    - requests
    - replicas
    - claims
  - check: variable
    workload: social/deployment/quests
    name: FEATURE_SET
    value: stable
  - check: probe
    workload: social/deployment/quests
    kind: readiness
    acts-within: 30
    port: 80
    paths:
    - /
    - /index.html
    - /50x.html
- id: chat
  title: '`chat` meets the runbook'
  points: 20
  alert:
  - check: ready
    workload: social/deployment/chat
    replicas: 2
  - check: runs-on
    workload: social/deployment/chat
    nodes:
    - apps-01
    - apps-02
  - check: survives-node-loss
    workload: social/deployment/chat
  checks:
  - check: scheduler-placed
    workload: social/deployment/chat
  - check: fields
    object: social/deployment/chat
    equal:
      spec.template.spec.schedulingGates: null
  - check: confined
    workload: social/deployment/chat
    label: pool=apps
  - check: tolerates-only
    workload: social/deployment/chat
    taint-keys: []
  - check: spread-rule
    workload: social/deployment/chat
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJzb2NpYWwvZGVwbG95bWVudC9jaGF0IiwgImNwdSI6IHsiYXQtbGVhc3QiOiAiMTAwbSIsICJhdC1tb3N0IjogIjEwMG0ifSwgIm1lbW9yeSI6IHsiYXQtbGVhc3QiOiAiMzg0TWkiLCAiYXQtbW9zdCI6ICIzODRNaSJ9fQ==
  - check: runs-image
    workload: social/deployment/chat
    image: nginx:1.29-alpine
  - check: workload-intact
    workload: social/deployment/chat
    may-change:
    - image
    - requests
    - replicas
    - claims
- id: runbook
  title: The nodes and the policies meet the runbook too
  points: 20
  judged-last: true
  checks:
  - check: no-handmade-nodes
guards:
- id: nodes
  title: Do not break a node that was right
  checks:
  - check: node-state
    nodes:
    - control-plane
    taints:
    - node-role.kubernetes.io/control-plane:NoSchedule
  - check: node-state
    nodes:
    - apps-01
    labels:
      pool: apps
      topology.kubernetes.io/zone: eu-west-1c
  - check: node-state
    nodes:
    - apps-02
    labels:
      pool: apps
      topology.kubernetes.io/zone: eu-west-1a
  - check: node-state
    nodes:
    - apps-03
    labels:
      pool: apps
      topology.kubernetes.io/zone: eu-west-1b
    cordoned: true
  - check: node-state
    nodes:
    - regulated-01
    labels:
      pool: regulated
      topology.kubernetes.io/zone: eu-west-1b
    taints:
    - pixel.test/reserved=regulated:NoSchedule
  - check: nodes-unchanged
    nodes:
    - apps-01
    - apps-02
    - apps-03
    - regulated-01
    labels:
    - kubernetes.io/hostname
    - kubernetes.io/os
    - kubernetes.io/arch
    taints: false
- id: policies
  title: Do not break anything else that was right
  checks:
  - check: can-run-on
    workload: store/deployment/lobby
    label: pool=apps
    new-node: false
  - check: can-run-on
    workload: social/deployment/item-shop
    label: pool=regulated
    new-node: false
  - check: can-run-on
    workload: social/deployment/chat
    label: pool=apps
    new-node: false
  - check: quantities
    object: store/limitrange/sizes
    equal:
      spec.limits.min.memory: 64Mi
  - check: quantities
    object: store/limitrange/sizes
    equal:
      spec.limits.default.memory: 2Gi
  - check: quantities
    object: runtimeclass/confined
    equal:
      overhead.podFixed.cpu: 120m
  - check: fields
    object: runtimeclass/confined
    equal:
      scheduling.nodeSelector: null
hints: []
assignment: ps2
