format: 1
title: On call at Basketeer
topics: [drills]
level: beginner
minutes: 8
story: |
  Basketeer sells groceries online. Support has begun to forward complaints. The last incident here was made worse by a guess. The runbook is correct: make the cluster agree with it.

  **Alerts**

  - `shelf-vision` has no ready pod.

  **Runbook: the nodes.** They have no other taints or cordons than these.

  - The pool `shared` has the label `basketeer.test/node-class=shared`. By zone: `shared-2` in `eu-west-1a`; `shared-1` in `eu-west-1b`. `shared-3` in `eu-west-1b` is its spare: it has the label, stays cordoned, and runs no replicas.
  - The pool `gpu` has the label `basketeer.test/node-class=gpu` and the taint `dedicated=gpu:NoSchedule`. By zone: `gpu-2` in `eu-west-1a`; `gpu-1` in `eu-west-1b`.
  - `control-plane` keeps its taint, and runs no service.

  **Runbook: the services.** CPU and memory are the exact requests of one pod.

  | Service | Kind | Namespace | Pool | Replicas | CPU | Memory |
  | :-- | :-- | :-- | :-- | :-- | :-- | :-- |
  | storefront | Deployment | stores | shared | 4 | 200m | 256Mi |
  | shelf-vision | Deployment | stores-audited | gpu | 2 | 1500m | 4Gi |
  | log-shipper | DaemonSet | observability | all | - | 50m | 64Mi |
  | orders-db | Deployment | catalog | shared | 1 | 500m | 768Mi |

  - `storefront` serves the shop's pages. It must survive the loss of any node, and have a hard or soft constraint that spreads it over nodes. It has a readiness probe for the page `/`, on port 80.
  - `shelf-vision` counts goods in shelf photographs. A hard constraint must keep its replicas on different nodes. It has a readiness probe for the page `/`, on port 80. It meets the `restricted` Pod Security level, and its root filesystem is read-only. The image's user `nginx` has the number 101, and writes in `/var/cache/nginx` and `/run`.
  - `log-shipper` collects logs. It runs on every worker.
  - `orders-db` records the orders. Its data is on the PersistentVolume `disk-2432` in `eu-west-1a`. Do not delete that volume, or change its size, class or access mode.

  **Runbook: policy**

  - Every service runs `nginx:1.29-alpine`, and keeps its containers and commands. Any revision that works will do. The default scheduler must be able to place its next pod with no help.
  - Probes are HTTP requests to the pod. A readiness probe must notice a hang within 30 seconds.
  - Unless its entry says otherwise, a service requires its pool's label, and may use every node of the pool that can reach its volume. It tolerates the taints of the pools where it runs, and no other taint key.
  - Rollouts of `shelf-vision` must finish by themselves, with at most one replica unavailable.
  - The nodes' labels for host name, operating system and architecture are true, and stay as they are.
  - The namespace `stores-audited` keeps its labels `pod-security.kubernetes.io/enforce=restricted` and `pod-security.kubernetes.io/enforce-version=latest`.
  - You may change whatever this runbook does not mention. Outside `kube-system`, you may also remove it.
layout:
  nodes:
  - {name: control-plane, control-plane: true, cpu: '2', memory: 4Gi}
  - name: shared-1
    cpu: '4'
    memory: 16Gi
    labels: {basketeer.test/node-class: shared, topology.kubernetes.io/zone: eu-west-1b}
  - name: shared-2
    cpu: '4'
    memory: 16Gi
    labels: {basketeer.test/node-class: shared, topology.kubernetes.io/zone: eu-west-1a}
  - name: shared-3
    cpu: '4'
    memory: 16Gi
    labels: {basketeer.test/node-class: shared, topology.kubernetes.io/zone: eu-west-1b}
  - name: gpu-1
    cpu: '8'
    memory: 32Gi
    labels: {basketeer.test/node-class: gpu, topology.kubernetes.io/zone: eu-west-1b}
    taints: ['dedicated=gpu:NoSchedule']
  - name: gpu-2
    cpu: '8'
    memory: 32Gi
    labels: {basketeer.test/node-class: gpu, topology.kubernetes.io/zone: eu-west-1a}
    taints: ['dedicated=gpu:NoSchedule']
stage:
- {apply: manifests/1.yaml}
- {patch: manifests/2.yaml}
- {apply: manifests/3.yaml}
symptom:
- {check: no-handmade-nodes}
- {check: ready, workload: stores/deployment/storefront, replicas: 4}
- check: runs-on
  workload: stores/deployment/storefront
  nodes: [shared-1, shared-2]
- {check: survives-node-loss, workload: stores/deployment/storefront}
- check: on-every-node
  workload: observability/daemonset/log-shipper
  nodes: [shared-1, shared-2, shared-3, gpu-1, gpu-2]
- {check: ready, workload: observability/daemonset/log-shipper}
- {check: ready, workload: catalog/deployment/orders-db, replicas: 1}
- check: runs-on
  workload: catalog/deployment/orders-db
  nodes: [shared-1, shared-2]
goals:
- id: storefront
  title: '`storefront` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: stores/deployment/storefront, replicas: 4}
  - check: runs-on
    workload: stores/deployment/storefront
    nodes: [shared-1, shared-2]
  - {check: survives-node-loss, workload: stores/deployment/storefront}
  checks:
  - {check: scheduler-placed, workload: stores/deployment/storefront}
  - check: fields
    object: stores/deployment/storefront
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: stores/deployment/storefront, label: basketeer.test/node-class=shared}
  - check: tolerates-only
    workload: stores/deployment/storefront
    taint-keys: []
  - {check: spread-rule, workload: stores/deployment/storefront}
  - check: requests
    workload: stores/deployment/storefront
    cpu: {at-least: 200m, at-most: 200m}
    memory: {at-least: 256Mi, at-most: 256Mi}
  - {check: runs-image, workload: stores/deployment/storefront, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: stores/deployment/storefront
    may-change: [image, requests, replicas, claims]
  - check: probe
    workload: stores/deployment/storefront
    kind: readiness
    acts-within: 30
    port: 80
    paths: [/, /index.html, /50x.html]
- id: shelf-vision
  title: '`shelf-vision` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: stores-audited/deployment/shelf-vision, replicas: 2}
  - check: runs-on
    workload: stores-audited/deployment/shelf-vision
    nodes: [gpu-1, gpu-2]
  - {check: survives-node-loss, workload: stores-audited/deployment/shelf-vision}
  checks:
  - {check: scheduler-placed, workload: stores-audited/deployment/shelf-vision}
  - check: fields
    object: stores-audited/deployment/shelf-vision
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: stores-audited/deployment/shelf-vision, label: basketeer.test/node-class=gpu}
  - {check: tolerates, workload: stores-audited/deployment/shelf-vision, taint: 'dedicated=gpu:NoSchedule'}
  - check: tolerates-only
    workload: stores-audited/deployment/shelf-vision
    taint-keys: [dedicated]
  - {check: one-per-node, workload: stores-audited/deployment/shelf-vision}
  - {check: can-roll-out, workload: stores-audited/deployment/shelf-vision, available: 1}
  - check: requests
    workload: stores-audited/deployment/shelf-vision
    cpu: {at-least: 1500m, at-most: 1500m}
    memory: {at-least: 4Gi, at-most: 4Gi}
  - {check: runs-image, workload: stores-audited/deployment/shelf-vision, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: stores-audited/deployment/shelf-vision
    may-change: [image, requests, replicas, claims]
  - check: probe
    workload: stores-audited/deployment/shelf-vision
    kind: readiness
    acts-within: 30
    port: 80
    paths: [/, /index.html, /50x.html]
  - {check: restricted, workload: stores-audited/deployment/shelf-vision}
  - check: fields
    object: stores-audited/deployment/shelf-vision
    equal: {'spec.template.spec.containers[?@.securityContext.readOnlyRootFilesystem != true].name': null}
- id: log-shipper
  title: '`log-shipper` meets the runbook'
  points: 20
  alert:
  - check: on-every-node
    workload: observability/daemonset/log-shipper
    nodes: [shared-1, shared-2, shared-3, gpu-1, gpu-2]
  - {check: ready, workload: observability/daemonset/log-shipper}
  checks:
  - {check: scheduler-placed, workload: observability/daemonset/log-shipper}
  - check: fields
    object: observability/daemonset/log-shipper
    equal: {spec.template.spec.schedulingGates: null}
  - {check: tolerates, workload: observability/daemonset/log-shipper, taint: 'dedicated=gpu:NoSchedule'}
  - check: tolerates-only
    workload: observability/daemonset/log-shipper
    taint-keys: [dedicated]
  - check: requests
    workload: observability/daemonset/log-shipper
    cpu: {at-least: 50m, at-most: 50m}
    memory: {at-least: 64Mi, at-most: 64Mi}
  - {check: runs-image, workload: observability/daemonset/log-shipper, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: observability/daemonset/log-shipper
    may-change: [image, requests, replicas, claims]
- id: orders-db
  title: '`orders-db` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: catalog/deployment/orders-db, replicas: 1}
  - check: runs-on
    workload: catalog/deployment/orders-db
    nodes: [shared-1, shared-2]
  checks:
  - {check: scheduler-placed, workload: catalog/deployment/orders-db}
  - check: fields
    object: catalog/deployment/orders-db
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: catalog/deployment/orders-db, label: basketeer.test/node-class=shared}
  - check: tolerates-only
    workload: catalog/deployment/orders-db
    taint-keys: []
  - check: requests
    workload: catalog/deployment/orders-db
    cpu: {at-least: 500m, at-most: 500m}
    memory: {at-least: 768Mi, at-most: 768Mi}
  - {check: runs-image, workload: catalog/deployment/orders-db, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: catalog/deployment/orders-db
    may-change: [image, requests, replicas, claims]
  - {check: mounts, workload: catalog/deployment/orders-db, volume: disk-2432}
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
    nodes: [shared-1]
    labels: {basketeer.test/node-class: shared, topology.kubernetes.io/zone: eu-west-1b}
  - check: node-state
    nodes: [shared-2]
    labels: {basketeer.test/node-class: shared, topology.kubernetes.io/zone: eu-west-1a}
  - check: node-state
    nodes: [shared-3]
    labels: {basketeer.test/node-class: shared, topology.kubernetes.io/zone: eu-west-1b}
    cordoned: true
  - check: node-state
    nodes: [gpu-1]
    labels: {basketeer.test/node-class: gpu, topology.kubernetes.io/zone: eu-west-1b}
    taints: ['dedicated=gpu:NoSchedule']
  - check: node-state
    nodes: [gpu-2]
    labels: {basketeer.test/node-class: gpu, topology.kubernetes.io/zone: eu-west-1a}
    taints: ['dedicated=gpu:NoSchedule']
  - check: nodes-unchanged
    nodes: [shared-1, shared-2, shared-3, gpu-1, gpu-2]
    labels: [kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch]
    taints: false
- id: policies
  title: Do not break anything else that was right
  checks:
  - {check: can-run-on, workload: stores/deployment/storefront, label: basketeer.test/node-class=shared, new-node: false}
  - {check: can-run-on, workload: stores-audited/deployment/shelf-vision, label: basketeer.test/node-class=gpu, new-node: false}
  - check: can-run-on
    workload: catalog/deployment/orders-db
    label: basketeer.test/node-class=shared
    new-node: false
    nodes: [shared-2]
  - check: fields
    object: namespace/stores-audited
    equal: {metadata.labels.pod-security.kubernetes.io/enforce: restricted, metadata.labels.pod-security.kubernetes.io/enforce-version: latest}
  - check: quantities
    object: persistentvolume/disk-2432
    equal: {spec.capacity.storage: 20Gi}
  - check: fields
    object: persistentvolume/disk-2432
    equal:
      spec.storageClassName: fast-ssd
      spec.accessModes: [ReadWriteOnce]
hints: ['For `shelf-vision`: List the pods with `-o wide`. Do they have a node?', 'For `shelf-vision`: The kubelet refuses
    to start the container, and its event says why. Which user would it run as?', 'For `shelf-vision`: Add `runAsUser: 101`
    to the `securityContext`.']
debrief: |
  **The cause.** For `shelf-vision`: The template had `runAsNonRoot: true` and named no user. The image's default user is root.

  `runAsNonRoot` tests the user, and does not choose one. Admission never looks inside an image, so it accepts the pod. The kubelet then finds that the image would run as root, and does not start it.

  The shortest way to see it:

  ```
  kubectl get pods -l app=shelf-vision -o wide -n stores-audited
  kubectl describe pods -l app=shelf-vision -n stores-audited
  ```

  *A tempting wrong fix.* Without `runAsNonRoot` the namespace's Pod Security level refuses the new pods.

  The lab that teaches this: `schedlab start refused-at-admission`
