format: 1
title: On call at Halt & Signal
topics: [drills]
level: beginner
minutes: 8
story: |
  Halt & Signal sells train tickets. It is 03:10, and your phone has just woken you. The last incident here was made worse by a guess. The runbook is correct: make the cluster agree with it.

  **Alerts**

  - `seasons-db` is down.

  **Runbook: the nodes.** They have no other taints or cordons than these.

  - The pool `general` has the label `pool=general`. By zone: `node-01` in `zone-a`; `node-02` in `zone-b`.
  - The pool `inference` has the label `pool=inference` and the taint `halt.test/reserved=inference:NoSchedule`. By zone: `node-03` in `zone-a`; `node-04` in `zone-b`.
  - `control-plane` keeps its taint, and runs no service.

  **Runbook: the services.** CPU and memory are the exact requests of one pod.

  | Service | Kind | Namespace | Pool | Replicas | CPU | Memory |
  | :-- | :-- | :-- | :-- | :-- | :-- | :-- |
  | kiosk-gateway | Deployment | revenue | general | 4 | 400m | 512Mi |
  | crowd-counter | Deployment | stations | inference | 2 | 1 | 4Gi |
  | crowd-counter-cache | Deployment | stations | inference | 2 | 400m | 256Mi |
  | seasons-db | StatefulSet | revenue | general | 1 | 500m | 768Mi |

  - `kiosk-gateway` answers the station machines. The loss of any zone must leave at least 2 of its pods, and it needs a hard or soft constraint that spreads it over zones.
  - `crowd-counter` counts people on platforms. A hard constraint must keep its replicas on different nodes. It reads `TIMEOUT=30s` from a ConfigMap. It has a readiness probe for the page `/`, on port 80. The Service of the same name selects its pods and no others, and takes requests on port 80.
  - `crowd-counter-cache` keeps recent answers of `crowd-counter`. Required pod affinity must keep each pod on a node that runs `crowd-counter`.
  - `seasons-db` holds the season tickets. Its data is on the PersistentVolume `disk-4931` in `zone-a`. Do not delete that volume, or change its size, class or access mode.

  **Runbook: policy**

  - Every service runs `nginx:1.29-alpine`, and keeps its containers and commands. Any revision that works will do. The default scheduler must be able to place its next pod with no help.
  - Probes are HTTP requests to the pod. A readiness probe must notice a hang within 30 seconds.
  - A service requires its pool's label, and may use every node of the pool that can reach its volume. It tolerates the taints of the pools where it runs, and no other taint key.
  - Rollouts of `crowd-counter` must finish by themselves, with at most one replica unavailable.
  - The nodes' labels for host name, operating system and architecture are true, and stay as they are.
  - The LimitRange `defaults` in `stations` sets a minimum of 64Mi for a container, and a default memory limit of 8Gi.
  - You may change whatever this runbook does not mention. Outside `kube-system`, you may also remove it.
layout:
  nodes:
  - {name: control-plane, control-plane: true, cpu: '2', memory: 4Gi}
  - name: node-01
    cpu: '8'
    memory: 32Gi
    labels: {pool: general, topology.kubernetes.io/zone: zone-a}
  - name: node-02
    cpu: '8'
    memory: 32Gi
    labels: {pool: general, topology.kubernetes.io/zone: zone-b}
  - name: node-03
    cpu: '8'
    memory: 32Gi
    labels: {pool: inference, topology.kubernetes.io/zone: zone-a}
    taints: ['halt.test/reserved=inference:NoSchedule']
  - name: node-04
    cpu: '8'
    memory: 32Gi
    labels: {pool: inference, topology.kubernetes.io/zone: zone-b}
    taints: ['halt.test/reserved=inference:NoSchedule']
stage:
- {apply: manifests/1.yaml}
- {apply: manifests/2.yaml}
symptom:
- {check: no-handmade-nodes}
- {check: ready, workload: revenue/deployment/kiosk-gateway, replicas: 4}
- check: runs-on
  workload: revenue/deployment/kiosk-gateway
  nodes: [node-01, node-02]
- {check: survives-zone-loss, workload: revenue/deployment/kiosk-gateway, leaves: 2}
- {check: ready, workload: stations/deployment/crowd-counter, replicas: 2}
- check: runs-on
  workload: stations/deployment/crowd-counter
  nodes: [node-03, node-04]
- {check: survives-node-loss, workload: stations/deployment/crowd-counter}
- {check: serves, workload: stations/deployment/crowd-counter, service: crowd-counter, port: 80, listens-on: 80, symptom-only: true}
- {check: ready, workload: stations/deployment/crowd-counter-cache, replicas: 2}
- check: runs-on
  workload: stations/deployment/crowd-counter-cache
  nodes: [node-03, node-04]
goals:
- id: kiosk-gateway
  title: '`kiosk-gateway` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: revenue/deployment/kiosk-gateway, replicas: 4}
  - check: runs-on
    workload: revenue/deployment/kiosk-gateway
    nodes: [node-01, node-02]
  - {check: survives-zone-loss, workload: revenue/deployment/kiosk-gateway, leaves: 2}
  checks:
  - {check: scheduler-placed, workload: revenue/deployment/kiosk-gateway}
  - check: fields
    object: revenue/deployment/kiosk-gateway
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: revenue/deployment/kiosk-gateway, label: pool=general}
  - check: tolerates-only
    workload: revenue/deployment/kiosk-gateway
    taint-keys: []
  - {check: spread-rule, workload: revenue/deployment/kiosk-gateway, topology-key: topology.kubernetes.io/zone}
  - check: requests
    workload: revenue/deployment/kiosk-gateway
    cpu: {at-least: 400m, at-most: 400m}
    memory: {at-least: 512Mi, at-most: 512Mi}
  - {check: runs-image, workload: revenue/deployment/kiosk-gateway, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: revenue/deployment/kiosk-gateway
    may-change: [image, requests, replicas, claims]
- id: crowd-counter
  title: '`crowd-counter` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: stations/deployment/crowd-counter, replicas: 2}
  - check: runs-on
    workload: stations/deployment/crowd-counter
    nodes: [node-03, node-04]
  - {check: survives-node-loss, workload: stations/deployment/crowd-counter}
  - {check: serves, workload: stations/deployment/crowd-counter, service: crowd-counter, port: 80, listens-on: 80, symptom-only: true}
  checks:
  - {check: scheduler-placed, workload: stations/deployment/crowd-counter}
  - check: fields
    object: stations/deployment/crowd-counter
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: stations/deployment/crowd-counter, label: pool=inference}
  - {check: tolerates, workload: stations/deployment/crowd-counter, taint: 'halt.test/reserved=inference:NoSchedule'}
  - check: tolerates-only
    workload: stations/deployment/crowd-counter
    taint-keys: [halt.test/reserved]
  - {check: one-per-node, workload: stations/deployment/crowd-counter}
  - {check: can-roll-out, workload: stations/deployment/crowd-counter, available: 1}
  - check: requests
    workload: stations/deployment/crowd-counter
    cpu: {at-least: '1', at-most: '1'}
    memory: {at-least: 4Gi, at-most: 4Gi}
  - {check: runs-image, workload: stations/deployment/crowd-counter, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: stations/deployment/crowd-counter
    may-change: [image, requests, replicas, claims]
  - {check: variable, workload: stations/deployment/crowd-counter, name: TIMEOUT, value: 30s}
  - check: probe
    workload: stations/deployment/crowd-counter
    kind: readiness
    acts-within: 30
    port: 80
    paths: [/, /index.html, /50x.html]
- id: crowd-counter-cache
  title: '`crowd-counter-cache` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: stations/deployment/crowd-counter-cache, replicas: 2}
  - check: runs-on
    workload: stations/deployment/crowd-counter-cache
    nodes: [node-03, node-04]
  checks:
  - {check: scheduler-placed, workload: stations/deployment/crowd-counter-cache}
  - check: fields
    object: stations/deployment/crowd-counter-cache
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: stations/deployment/crowd-counter-cache, label: pool=inference}
  - {check: tolerates, workload: stations/deployment/crowd-counter-cache, taint: 'halt.test/reserved=inference:NoSchedule'}
  - check: tolerates-only
    workload: stations/deployment/crowd-counter-cache
    taint-keys: [halt.test/reserved]
  - {check: beside, workload: stations/deployment/crowd-counter-cache, other: stations/deployment/crowd-counter}
  - check: requests
    workload: stations/deployment/crowd-counter-cache
    cpu: {at-least: 400m, at-most: 400m}
    memory: {at-least: 256Mi, at-most: 256Mi}
  - {check: runs-image, workload: stations/deployment/crowd-counter-cache, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: stations/deployment/crowd-counter-cache
    may-change: [image, requests, replicas, claims]
- id: seasons-db
  title: '`seasons-db` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: revenue/statefulset/seasons-db, replicas: 1}
  - check: runs-on
    workload: revenue/statefulset/seasons-db
    nodes: [node-01, node-02]
  checks:
  - {check: scheduler-placed, workload: revenue/statefulset/seasons-db}
  - check: fields
    object: revenue/statefulset/seasons-db
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: revenue/statefulset/seasons-db, label: pool=general}
  - check: tolerates-only
    workload: revenue/statefulset/seasons-db
    taint-keys: []
  - check: requests
    workload: revenue/statefulset/seasons-db
    cpu: {at-least: 500m, at-most: 500m}
    memory: {at-least: 768Mi, at-most: 768Mi}
  - {check: runs-image, workload: revenue/statefulset/seasons-db, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: revenue/statefulset/seasons-db
    may-change: [image, requests, replicas, claims]
  - {check: mounts, workload: revenue/statefulset/seasons-db, volume: disk-4931}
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
    nodes: [node-01]
    labels: {pool: general, topology.kubernetes.io/zone: zone-a}
  - check: node-state
    nodes: [node-02]
    labels: {pool: general, topology.kubernetes.io/zone: zone-b}
  - check: node-state
    nodes: [node-03]
    labels: {pool: inference, topology.kubernetes.io/zone: zone-a}
    taints: ['halt.test/reserved=inference:NoSchedule']
  - check: node-state
    nodes: [node-04]
    labels: {pool: inference, topology.kubernetes.io/zone: zone-b}
    taints: ['halt.test/reserved=inference:NoSchedule']
  - check: nodes-unchanged
    nodes: [node-01, node-02, node-03, node-04]
    labels: [kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch]
    taints: false
- id: policies
  title: Do not break anything else that was right
  checks:
  - {check: can-run-on, workload: revenue/deployment/kiosk-gateway, label: pool=general, new-node: false}
  - {check: can-run-on, workload: stations/deployment/crowd-counter, label: pool=inference, new-node: false}
  - {check: can-run-on, workload: stations/deployment/crowd-counter-cache, label: pool=inference, new-node: false}
  - check: can-run-on
    workload: revenue/statefulset/seasons-db
    label: pool=general
    new-node: false
    nodes: [node-01]
  - check: quantities
    object: stations/limitrange/defaults
    equal: {spec.limits.min.memory: 64Mi}
  - check: quantities
    object: stations/limitrange/defaults
    equal: {spec.limits.default.memory: 8Gi}
  - check: quantities
    object: persistentvolume/disk-4931
    equal: {spec.capacity.storage: 20Gi}
  - check: fields
    object: persistentvolume/disk-4931
    equal:
      spec.storageClassName: zonal-disk
      spec.accessModes: [ReadWriteOnce]
hints: ['For `seasons-db`: Read the pod''s event. It is not about any node.', 'For `seasons-db`: The claim is Pending, although
    the volume suits it. Read the volume''s columns STATUS and CLAIM.', 'For `seasons-db`: Remove `spec.claimRef` from the
    volume `disk-4931`. Do not delete the volume.']
debrief: |
  **The cause.** For `seasons-db`: The volume `disk-4931` was `Released`: it still referred to an earlier claim, which was deleted.

  A volume whose `claimRef` is set binds only to that claim. With the policy `Retain`, it keeps the reference after the claim is deleted, and a new claim of the same name has another UID. Removing the reference keeps the data.

  The shortest way to see it:

  ```
  kubectl describe pods -l app=seasons-db -n revenue
  kubectl get pvc -n revenue
  kubectl get pv disk-4931
  ```

  *A tempting wrong fix.* With an `emptyDir` the pod starts, but without its data.

  The lab that teaches this: `schedlab start claim-never-binds`
