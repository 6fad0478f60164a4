format: 1
title: On call at Wardline
topics:
- assignment
level: beginner
minutes: 8
story: 'Wardline runs the software of a group of clinics. It is 03:10, and your phone
  has just woken you. The change log for this week is empty, which nobody believes.
  The runbook is correct: make the cluster agree with it.


  **Alerts**


  - An audit found `appointments` on a node where it does not belong.


  **Runbook: the nodes.** They have no other taints or cordons than these.


  - The pool `apps` has the label `node-pool=apps`. By zone: `apps-1` and `apps-3`
  in `north`; `apps-2` in `south`.

  - The pool `highmem` has the label `node-pool=highmem` and the taint `reserved=highmem:NoSchedule`.
  By zone: `highmem-1` in `north`.

  - `control-plane` keeps its taint, and runs no service.


  **Runbook: the services.** CPU and memory are the exact requests of one pod.


  | Service | Kind | Namespace | Pool | Replicas | CPU | Memory |

  | :-- | :-- | :-- | :-- | :-- | :-- | :-- |

  | patient-portal | Deployment | imaging-restricted | apps | 4 | 400m | 256Mi |

  | record-search | Deployment | pharmacy | highmem | 1 | 1500m | 2Gi |

  | broker | StatefulSet | pharmacy | apps | 3 | 300m | 128Mi |

  | appointments | Deployment | pharmacy | apps | 2 | 100m | 384Mi |


  - `patient-portal` is where patients sign in. The loss of any zone must leave at
  least 2 of its pods, and it needs a hard or soft constraint that spreads it over
  zones. It has a readiness probe for the page `/`, on port 80. It meets the `restricted`
  Pod Security level, and its root filesystem is read-only. The image''s user `nginx`
  has the number 101, and writes in `/var/cache/nginx` and `/run`.

  - `record-search` searches case notes.

  - `broker` passes messages between the services. A hard constraint must keep its
  replicas on different nodes.

  - `appointments` books visits. It needs no selector, as long as taints keep it out
  of the other pools. It reads `REGION=europe` from a ConfigMap.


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

  - `imaging-restricted` stays within its ResourceQuota `team-share`. The agreed figures
  are 6 pods, and requests of 3 CPU and 2Gi.

  - The namespace `imaging-restricted` keeps its labels `pod-security.kubernetes.io/enforce=restricted`
  and `pod-security.kubernetes.io/enforce-version=latest`.

  - You may change whatever this runbook does not mention. Outside `kube-system`,
  you may also remove it.

  '
layout:
  nodes:
  - name: control-plane
    control-plane: true
    cpu: '2'
    memory: 4Gi
  - name: apps-1
    cpu: '8'
    memory: 16Gi
    labels:
      node-pool: apps
      topology.kubernetes.io/zone: north
  - name: apps-2
    cpu: '8'
    memory: 16Gi
    labels:
      node-pool: apps
      topology.kubernetes.io/zone: south
  - name: apps-3
    cpu: '8'
    memory: 16Gi
    labels:
      node-pool: apps
      topology.kubernetes.io/zone: north
  - name: highmem-1
    cpu: '4'
    memory: 64Gi
    labels:
      node-pool: highmem
      topology.kubernetes.io/zone: north
    taints:
    - reserved=highmem:PreferNoSchedule
stage:
- apply: manifests/1.yaml
- wait:
  - check: fields
    object: imaging-restricted/resourcequota/team-share
    equal:
      status.used.pods: '0'
- patch: manifests/2.yaml
- apply: manifests/3.yaml
- patch: manifests/4.yaml
- apply: manifests/5.yaml
symptom:
- check: no-handmade-nodes
- check: ready
  workload: imaging-restricted/deployment/patient-portal
  replicas: 4
- check: runs-on
  workload: imaging-restricted/deployment/patient-portal
  nodes:
  - apps-1
  - apps-2
  - apps-3
- check: survives-zone-loss
  workload: imaging-restricted/deployment/patient-portal
  leaves: 2
- check: ready
  workload: pharmacy/deployment/record-search
  replicas: 1
- check: runs-on
  workload: pharmacy/deployment/record-search
  nodes:
  - highmem-1
- check: ready
  workload: pharmacy/statefulset/broker
  replicas: 3
- check: runs-on
  workload: pharmacy/statefulset/broker
  nodes:
  - apps-1
  - apps-2
  - apps-3
- check: survives-node-loss
  workload: pharmacy/statefulset/broker
goals:
- id: patient-portal
  title: '`patient-portal` meets the runbook'
  points: 20
  alert:
  - check: ready
    workload: imaging-restricted/deployment/patient-portal
    replicas: 4
  - check: runs-on
    workload: imaging-restricted/deployment/patient-portal
    nodes:
    - apps-1
    - apps-2
    - apps-3
  - check: survives-zone-loss
    workload: imaging-restricted/deployment/patient-portal
    leaves: 2
  checks:
  - check: scheduler-placed
    workload: imaging-restricted/deployment/patient-portal
  - check: fields
    object: imaging-restricted/deployment/patient-portal
    equal:
      spec.template.spec.schedulingGates: null
  - check: confined
    workload: imaging-restricted/deployment/patient-portal
    label: node-pool=apps
  - check: tolerates-only
    workload: imaging-restricted/deployment/patient-portal
    taint-keys: []
  - check: spread-rule
    workload: imaging-restricted/deployment/patient-portal
    topology-key: topology.kubernetes.io/zone
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJpbWFnaW5nLXJlc3RyaWN0ZWQvZGVwbG95bWVudC9wYXRpZW50LXBvcnRhbCIsICJjcHUiOiB7ImF0LWxlYXN0IjogIjQwMG0iLCAiYXQtbW9zdCI6ICI0MDBtIn0sICJtZW1vcnkiOiB7ImF0LWxlYXN0IjogIjI1Nk1pIiwgImF0LW1vc3QiOiAiMjU2TWkifX0=
  - check: runs-image
    workload: imaging-restricted/deployment/patient-portal
    image: nginx:1.29-alpine
  - check: workload-intact
    workload: imaging-restricted/deployment/patient-portal
    may-change:
    - image
    - requests
    - replicas
    - claims
  - check: within-policies
    workload: imaging-restricted/deployment/patient-portal
  - check: probe
    workload: imaging-restricted/deployment/patient-portal
    kind: readiness
    acts-within: 30
    port: 80
    paths:
    - /
    - /index.html
    - /50x.html
  - check: restricted
    workload: imaging-restricted/deployment/patient-portal
  - check: fields
    object: imaging-restricted/deployment/patient-portal
    equal:
      spec.template.spec.containers[?@.securityContext.readOnlyRootFilesystem != true].name: null
- id: record-search
  title: '`record-search` meets the runbook'
  points: 20
  alert:
  - check: ready
    workload: pharmacy/deployment/record-search
    replicas: 1
  - check: runs-on
    workload: pharmacy/deployment/record-search
    nodes:
    - highmem-1
  checks:
  - check: scheduler-placed
    workload: pharmacy/deployment/record-search
  - check: fields
    object: pharmacy/deployment/record-search
    equal:
      spec.template.spec.schedulingGates: null
  - check: confined
    workload: pharmacy/deployment/record-search
    label: node-pool=highmem
  - check: tolerates
    workload: pharmacy/deployment/record-search
    taint: reserved=highmem:NoSchedule
  - check: tolerates-only
    workload: pharmacy/deployment/record-search
    taint-keys:
    - reserved
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJwaGFybWFjeS9kZXBsb3ltZW50L3JlY29yZC1zZWFyY2giLCAiY3B1IjogeyJhdC1sZWFzdCI6ICIxNTAwbSIsICJhdC1tb3N0IjogIjE1MDBtIn0sICJtZW1vcnkiOiB7ImF0LWxlYXN0IjogIjJHaSIsICJhdC1tb3N0IjogIjJHaSJ9fQ==
  - check: runs-image
    workload: pharmacy/deployment/record-search
    image: nginx:1.29-alpine
  - check: workload-intact
    workload: pharmacy/deployment/record-search
    may-change:
    - image
    - requests
    - replicas
    - claims
- id: broker
  title: '`broker` meets the runbook'
  points: 20
  alert:
  - check: ready
    workload: pharmacy/statefulset/broker
    replicas: 3
  - check: runs-on
    workload: pharmacy/statefulset/broker
    nodes:
    - apps-1
    - apps-2
    - apps-3
  - check: survives-node-loss
    workload: pharmacy/statefulset/broker
  checks:
  - check: scheduler-placed
    workload: pharmacy/statefulset/broker
  - check: fields
    object: pharmacy/statefulset/broker
    equal:
      spec.template.spec.schedulingGates: null
  - check: confined
    workload: pharmacy/statefulset/broker
    label: node-pool=apps
  - check: tolerates-only
    workload: pharmacy/statefulset/broker
    taint-keys: []
  - check: one-per-node
    workload: pharmacy/statefulset/broker
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJwaGFybWFjeS9zdGF0ZWZ1bHNldC9icm9rZXIiLCAiY3B1IjogeyJhdC1sZWFzdCI6ICIzMDBtIiwgImF0LW1vc3QiOiAiMzAwbSJ9LCAibWVtb3J5IjogeyJhdC1sZWFzdCI6ICIxMjhNaSIsICJhdC1tb3N0IjogIjEyOE1pIn19
  - check: runs-image
    workload: pharmacy/statefulset/broker
    image: nginx:1.29-alpine
  - check: workload-intact
    workload: pharmacy/statefulset/broker
    may-change:
    - image
    - requests
    - replicas
    - claims
- id: appointments
  title: '`appointments` meets the runbook'
  points: 20
  alert:
  - check: ready
    workload: pharmacy/deployment/appointments
    replicas: 2
  - check: runs-on
    workload: pharmacy/deployment/appointments
    nodes:
    - apps-1
    - apps-2
    - apps-3
  checks:
  - check: scheduler-placed
    workload: pharmacy/deployment/appointments
  - check: fields
    object: pharmacy/deployment/appointments
    equal:
      spec.template.spec.schedulingGates: null
  - check: kept-off
    workload: pharmacy/deployment/appointments
    nodes:
    - highmem-1
  - check: tolerates-only
    workload: pharmacy/deployment/appointments
    taint-keys: []
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJwaGFybWFjeS9kZXBsb3ltZW50L2FwcG9pbnRtZW50cyIsICJjcHUiOiB7ImF0LWxlYXN0IjogIjEwMG0iLCAiYXQtbW9zdCI6ICIxMDBtIn0sICJtZW1vcnkiOiB7ImF0LWxlYXN0IjogIjM4NE1pIiwgImF0LW1vc3QiOiAiMzg0TWkifX0=
  - check: runs-image
    workload: pharmacy/deployment/appointments
    image: nginx:1.29-alpine
  - check: workload-intact
    workload: pharmacy/deployment/appointments
    may-change:
    - image
    - requests
    - replicas
    - claims
  - check: variable
    workload: pharmacy/deployment/appointments
    name: REGION
    value: europe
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
    - apps-1
    labels:
      node-pool: apps
      topology.kubernetes.io/zone: north
  - check: node-state
    nodes:
    - apps-2
    labels:
      node-pool: apps
      topology.kubernetes.io/zone: south
  - check: node-state
    nodes:
    - apps-3
    labels:
      node-pool: apps
      topology.kubernetes.io/zone: north
  - check: node-state
    nodes:
    - highmem-1
    labels:
      node-pool: highmem
      topology.kubernetes.io/zone: north
    taints:
    - reserved=highmem:NoSchedule
  - check: nodes-unchanged
    nodes:
    - apps-1
    - apps-2
    - apps-3
    - highmem-1
    labels:
    - kubernetes.io/hostname
    - kubernetes.io/os
    - kubernetes.io/arch
    taints: false
- id: policies
  title: Do not break anything else that was right
  checks:
  - check: can-run-on
    workload: imaging-restricted/deployment/patient-portal
    label: node-pool=apps
    new-node: false
  - check: can-run-on
    workload: pharmacy/deployment/record-search
    label: node-pool=highmem
    new-node: false
  - check: can-run-on
    workload: pharmacy/statefulset/broker
    label: node-pool=apps
    new-node: false
  - check: quantities
    object: imaging-restricted/resourcequota/team-share
    equal:
      spec.hard.pods: '6'
  - check: quantities
    object: imaging-restricted/resourcequota/team-share
    equal:
      spec.hard.requests.cpu: '3'
  - check: quantities
    object: imaging-restricted/resourcequota/team-share
    equal:
      spec.hard.requests.memory: 2Gi
  - check: fields
    object: namespace/imaging-restricted
    equal:
      metadata.labels.pod-security.kubernetes.io/enforce: restricted
      metadata.labels.pod-security.kubernetes.io/enforce-version: latest
hints: []
assignment: ps2
