format: 1
title: On call at Pennywhistle
topics: [drills]
level: beginner
minutes: 8
story: |
  Pennywhistle is a bank with no branches. It is 03:10, and your phone has just woken you. The change log for this week is empty, which nobody believes. The runbook is correct: make the cluster agree with it.

  **Alerts**

  - `mandates-db` has no ready pod.

  **Runbook: the nodes.** They have no other taints or cordons than these.

  - The pool `apps` has the label `pool=apps`. By zone: `apps-01` and `apps-03` in `us-east-1a`; `apps-02` in `us-east-1b`.
  - The pool `memory` has the label `pool=memory` and the taint `reserved=memory:NoSchedule`. By zone: `memory-02` in `us-east-1a`; `memory-01` in `us-east-1b`.
  - The pool `spot` is the Auto Scaling group `spot-nodes`, whose nodes come with the label `pool=spot` and the taint `lifecycle=spot:NoSchedule`. Its minimum is 0 and its maximum is 5. Today's load needs 2 nodes, and the cluster autoscaler must be able to remove any more.
  - `control-plane` keeps its taint, and runs no service.

  **Runbook: the services.** CPU and memory are the exact requests of one pod.

  | Service | Kind | Namespace | Pool | Replicas | CPU | Memory |
  | :-- | :-- | :-- | :-- | :-- | :-- | :-- |
  | banking-web | Deployment | risk | apps | 4 | 200m | 512Mi |
  | sanctions-screen | Deployment | cards | memory | 2 | 1500m | 2Gi |
  | stress-model | Deployment | cards | spot | 2 | 2500m | 4Gi |
  | mandates-db | Deployment | risk | apps | 1 | 500m | 768Mi |

  - `banking-web` serves online banking. It must survive the loss of any node, and have a hard or soft constraint that spreads it over nodes. It reads `FEATURE_SET=stable` from a ConfigMap.
  - `sanctions-screen` keeps the sanctions lists in memory. A hard constraint must keep its replicas on different nodes.
  - `stress-model` runs the regulator's scenarios.
  - `mandates-db` holds the standing orders. Its data is on the PersistentVolume `disk-5929` in `us-east-1b`. Do not delete that volume, or change its size, class or access mode. It has the PriorityClass `tier-1`, whose value is 50000.

  **Runbook: policy**

  - Every service runs `nginx:1.29-alpine`, and keeps its containers and commands. Any revision that works will do. The default scheduler must be able to place its next pod with no help.
  - A service requires its pool's label, and may use every node of the pool that can reach its volume. It tolerates the taints of the pools where it runs, and no other taint key.
  - Rollouts of `sanctions-screen` must finish by themselves, with at most one replica unavailable.
  - The nodes' labels for host name, operating system and architecture are true, and stay as they are.
  - `risk` stays within its ResourceQuota `budget`. The agreed figures are 9 pods, and requests of 3 CPU and 6Gi.
  - The LimitRange `defaults` in `cards` sets a minimum of 64Mi for a container, and a default memory limit of 8Gi.
  - The finished Job `reindex` in `ops` is kept for an audit.
  - You may change whatever this runbook does not mention. Outside `kube-system`, you may also remove it.
layout:
  nodes:
  - {name: control-plane, control-plane: true, cpu: '2', memory: 4Gi}
  - name: apps-01
    cpu: '4'
    memory: 16Gi
    labels: {pool: apps, topology.kubernetes.io/zone: us-east-1a}
  - name: apps-02
    cpu: '4'
    memory: 16Gi
    labels: {pool: apps, topology.kubernetes.io/zone: us-east-1b}
  - name: apps-03
    cpu: '4'
    memory: 16Gi
    labels: {pool: apps, topology.kubernetes.io/zone: us-east-1a}
  - name: memory-01
    cpu: '4'
    memory: 64Gi
    labels: {pool: memory, topology.kubernetes.io/zone: us-east-1b}
    taints: ['reserved=memory:NoSchedule']
  - name: memory-02
    cpu: '4'
    memory: 64Gi
    labels: {pool: memory, topology.kubernetes.io/zone: us-east-1a}
    taints: ['reserved=memory:NoSchedule']
  node-groups:
  - name: spot-nodes
    instance-type: m5.xlarge
    machine:
      cpu: '4'
      memory: 16Gi
      labels: {pool: spot}
      taints: ['lifecycle=spot:NoSchedule']
    min: 0
    max: 5
    size: 2
stage:
- {apply: manifests/1.yaml}
- wait:
  - check: fields
    object: risk/resourcequota/budget
    equal: {status.used.pods: '0'}
- {apply: manifests/2.yaml}
symptom:
- {check: no-handmade-nodes}
- {check: ready, workload: risk/deployment/banking-web, replicas: 4}
- check: runs-on
  workload: risk/deployment/banking-web
  nodes: [apps-01, apps-02, apps-03]
- {check: survives-node-loss, workload: risk/deployment/banking-web}
- {check: ready, workload: cards/deployment/sanctions-screen, replicas: 2}
- check: runs-on
  workload: cards/deployment/sanctions-screen
  nodes: [memory-01, memory-02]
- {check: survives-node-loss, workload: cards/deployment/sanctions-screen}
- {check: ready, workload: cards/deployment/stress-model, replicas: 2}
- check: runs-on
  workload: cards/deployment/stress-model
  nodes: [pool=spot]
- {check: would-shrink, group: spot-nodes, to: 2}
- check: pod-state
  workload: ops/job/reindex
  states: [Completed]
goals:
- id: banking-web
  title: '`banking-web` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: risk/deployment/banking-web, replicas: 4}
  - check: runs-on
    workload: risk/deployment/banking-web
    nodes: [apps-01, apps-02, apps-03]
  - {check: survives-node-loss, workload: risk/deployment/banking-web}
  checks:
  - {check: scheduler-placed, workload: risk/deployment/banking-web}
  - check: fields
    object: risk/deployment/banking-web
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: risk/deployment/banking-web, label: pool=apps}
  - check: tolerates-only
    workload: risk/deployment/banking-web
    taint-keys: []
  - {check: spread-rule, workload: risk/deployment/banking-web}
  - check: requests
    workload: risk/deployment/banking-web
    cpu: {at-least: 200m, at-most: 200m}
    memory: {at-least: 512Mi, at-most: 512Mi}
  - {check: runs-image, workload: risk/deployment/banking-web, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: risk/deployment/banking-web
    may-change: [image, requests, replicas, claims]
  - {check: variable, workload: risk/deployment/banking-web, name: FEATURE_SET, value: stable}
  - {check: within-policies, workload: risk/deployment/banking-web}
- id: sanctions-screen
  title: '`sanctions-screen` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: cards/deployment/sanctions-screen, replicas: 2}
  - check: runs-on
    workload: cards/deployment/sanctions-screen
    nodes: [memory-01, memory-02]
  - {check: survives-node-loss, workload: cards/deployment/sanctions-screen}
  checks:
  - {check: scheduler-placed, workload: cards/deployment/sanctions-screen}
  - check: fields
    object: cards/deployment/sanctions-screen
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: cards/deployment/sanctions-screen, label: pool=memory}
  - {check: tolerates, workload: cards/deployment/sanctions-screen, taint: 'reserved=memory:NoSchedule'}
  - check: tolerates-only
    workload: cards/deployment/sanctions-screen
    taint-keys: [reserved]
  - {check: one-per-node, workload: cards/deployment/sanctions-screen}
  - {check: can-roll-out, workload: cards/deployment/sanctions-screen, available: 1}
  - check: requests
    workload: cards/deployment/sanctions-screen
    cpu: {at-least: 1500m, at-most: 1500m}
    memory: {at-least: 2Gi, at-most: 2Gi}
  - {check: runs-image, workload: cards/deployment/sanctions-screen, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: cards/deployment/sanctions-screen
    may-change: [image, requests, replicas, claims]
- id: stress-model
  title: '`stress-model` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: cards/deployment/stress-model, replicas: 2}
  - check: runs-on
    workload: cards/deployment/stress-model
    nodes: [pool=spot]
  - {check: would-shrink, group: spot-nodes, to: 2}
  checks:
  - {check: scheduler-placed, workload: cards/deployment/stress-model}
  - check: fields
    object: cards/deployment/stress-model
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: cards/deployment/stress-model, label: pool=spot}
  - {check: tolerates, workload: cards/deployment/stress-model, taint: 'lifecycle=spot:NoSchedule'}
  - check: tolerates-only
    workload: cards/deployment/stress-model
    taint-keys: [lifecycle]
  - check: requests
    workload: cards/deployment/stress-model
    cpu: {at-least: 2500m, at-most: 2500m}
    memory: {at-least: 4Gi, at-most: 4Gi}
  - {check: runs-image, workload: cards/deployment/stress-model, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: cards/deployment/stress-model
    may-change: [image, requests, replicas, claims]
- id: mandates-db
  title: '`mandates-db` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: risk/deployment/mandates-db, replicas: 1}
  - check: runs-on
    workload: risk/deployment/mandates-db
    nodes: [apps-01, apps-02, apps-03]
  checks:
  - {check: scheduler-placed, workload: risk/deployment/mandates-db}
  - check: fields
    object: risk/deployment/mandates-db
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: risk/deployment/mandates-db, label: pool=apps}
  - check: tolerates-only
    workload: risk/deployment/mandates-db
    taint-keys: []
  - check: requests
    workload: risk/deployment/mandates-db
    cpu: {at-least: 500m, at-most: 500m}
    memory: {at-least: 768Mi, at-most: 768Mi}
  - {check: runs-image, workload: risk/deployment/mandates-db, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: risk/deployment/mandates-db
    may-change: [image, requests, replicas, claims]
  - {check: mounts, workload: risk/deployment/mandates-db, volume: disk-5929}
  - {check: priority, workload: risk/deployment/mandates-db, class-name: tier-1}
  - {check: within-policies, workload: risk/deployment/mandates-db}
- id: runbook
  title: The nodes and the policies meet the runbook too
  points: 20
  judged-last: true
  checks:
  - {check: no-handmade-nodes}
guards:
- id: nodes
  title: Do not break a node that was right
  checks:
  - check: node-state
    nodes: [control-plane]
    taints: ['node-role.kubernetes.io/control-plane:NoSchedule']
  - check: node-state
    nodes: [apps-01]
    labels: {pool: apps, topology.kubernetes.io/zone: us-east-1a}
  - check: node-state
    nodes: [apps-02]
    labels: {pool: apps, topology.kubernetes.io/zone: us-east-1b}
  - check: node-state
    nodes: [apps-03]
    labels: {pool: apps, topology.kubernetes.io/zone: us-east-1a}
  - check: node-state
    nodes: [memory-01]
    labels: {pool: memory, topology.kubernetes.io/zone: us-east-1b}
    taints: ['reserved=memory:NoSchedule']
  - check: node-state
    nodes: [memory-02]
    labels: {pool: memory, topology.kubernetes.io/zone: us-east-1a}
    taints: ['reserved=memory:NoSchedule']
  - check: nodes-unchanged
    nodes: [apps-01, apps-02, apps-03, memory-01, memory-02]
    labels: [kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch]
    taints: false
- id: policies
  title: Do not break anything else that was right
  checks:
  - {check: can-run-on, workload: risk/deployment/banking-web, label: pool=apps, new-node: false}
  - {check: can-run-on, workload: cards/deployment/sanctions-screen, label: pool=memory, new-node: false}
  - {check: can-run-on, workload: cards/deployment/stress-model, label: pool=spot, new-node: false}
  - check: can-run-on
    workload: risk/deployment/mandates-db
    label: pool=apps
    new-node: false
    nodes: [apps-02]
  - check: node-group
    group: spot-nodes
    min: {at-least: 0, at-most: 0}
  - check: node-group
    group: spot-nodes
    max: {at-least: 5, at-most: 5}
  - check: quantities
    object: risk/resourcequota/budget
    equal: {spec.hard.pods: '9'}
  - check: quantities
    object: risk/resourcequota/budget
    equal: {spec.hard.requests.cpu: '3'}
  - check: quantities
    object: risk/resourcequota/budget
    equal: {spec.hard.requests.memory: 6Gi}
  - check: quantities
    object: cards/limitrange/defaults
    equal: {spec.limits.min.memory: 64Mi}
  - check: quantities
    object: cards/limitrange/defaults
    equal: {spec.limits.default.memory: 8Gi}
  - check: fields
    object: priorityclass/tier-1
    equal: {value: 50000}
  - check: quantities
    object: persistentvolume/disk-5929
    equal: {spec.capacity.storage: 50Gi}
  - check: fields
    object: persistentvolume/disk-5929
    equal:
      spec.storageClassName: fast-ssd
      spec.accessModes: [ReadWriteOnce]
  - check: unchanged
    objects: [ops/job/reindex]
hints: ['For `mandates-db`: Read the pod''s event. It is not about any node.', 'For `mandates-db`: The claim is Pending, although
    the volume suits it. Read the volume''s columns STATUS and CLAIM.', 'For `mandates-db`: Remove `spec.claimRef` from the
    volume `disk-5929`. Do not delete the volume.']
debrief: |
  **The cause.** For `mandates-db`: The volume `disk-5929` was reserved for a claim `mandates-db-restore`, which does not exist.

  A volume whose `claimRef` is set binds only to that claim. With the policy `Retain`, it keeps the reference after the claim is deleted, and a new claim of the same name has another UID. Removing the reference keeps the data.

  The shortest way to see it:

  ```
  kubectl describe pods -l app=mandates-db -n risk
  kubectl get pvc -n risk
  kubectl get pv disk-5929
  ```

  *A tempting wrong fix.* With an `emptyDir` the pod starts, but without its data.

  The lab that teaches this: `schedlab start claim-never-binds`
