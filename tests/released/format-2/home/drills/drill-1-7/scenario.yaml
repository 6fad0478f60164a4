format: 1
title: On call at Quince Market
topics: [drills]
level: beginner
minutes: 8
story: |
  Quince Market sells groceries online. You are taking over from the night shift. The person who knows this cluster best left last month. The runbook is correct: make the cluster agree with it.

  **Alerts**

  - `basket` has no ready pod.

  **Runbook: the nodes.** They have no other taints or cordons than these.

  - The pool `main` has the label `quince.test/pool=main`. By zone: `worker-1` in `zone-a`; `worker-2` in `zone-b`.
  - The pool `secure` has the label `quince.test/pool=secure` and the taint `reserved=secure:NoSchedule`. By zone: `worker-4` in `zone-a`; `worker-3` in `zone-b`.
  - `control-plane` keeps its taint, and runs no service.

  **Runbook: the services.** CPU and memory are the exact requests of one pod.

  | Service | Kind | Namespace | Pool | Replicas | CPU | Memory |
  | :-- | :-- | :-- | :-- | :-- | :-- | :-- |
  | storefront | Deployment | shop-secure | main | 4 | 250m | 384Mi |
  | checkout | Deployment | orders | secure | 2 | 1 | 4Gi |
  | receipt-mailer | Deployment | shop | main | 2 | 300m | 256Mi |
  | basket | Deployment | orders | main | 1 | 250m | 256Mi |

  - `storefront` serves the shop's pages. The loss of any zone must leave at least 2 of its pods, and it needs a hard or soft constraint that spreads it over zones. It has a readiness probe for the page `/`, on port 80. The Service of the same name selects its pods and no others, and takes requests on port 80. It meets the `restricted` Pod Security level, and its root filesystem is read-only. The image's user `nginx` has the number 101, and writes in `/var/cache/nginx` and `/run`.
  - `checkout` handles card numbers. A hard constraint must keep its replicas on different nodes. It has a readiness probe for the page `/`, on port 80.
  - `receipt-mailer` sends receipts. It has the PriorityClass `high`, whose value is 1000. It uses the RuntimeClass `audited`. That class adds 120m CPU to each pod, and must have no node selector of its own.
  - `basket` keeps what people are about to buy. It needs no selector, as long as taints keep it out of the other pools. It reads `TIMEOUT=30s` from a ConfigMap. Its init container, `warm-up`, needs no more CPU or memory than the service.

  **Runbook: policy**

  - Every service runs `nginx:1.29-alpine`, and keeps its containers and commands. Any revision that works will do. The default scheduler must be able to place its next pod with no help.
  - Probes are HTTP requests to the pod. A readiness probe must notice a hang within 30 seconds.
  - Unless its entry says otherwise, a service requires its pool's label, and may use every node of the pool. It tolerates the taints of the pools where it runs, and no other taint key.
  - Rollouts of `checkout` must finish by themselves, with at most one replica unavailable.
  - The nodes' labels for host name, operating system and architecture are true, and stay as they are.
  - `orders` stays within its ResourceQuota `budget`. The agreed figures are 7 pods, and requests of 5 CPU and 17Gi.
  - The namespace `shop-secure` keeps its labels `pod-security.kubernetes.io/enforce=restricted` and `pod-security.kubernetes.io/enforce-version=latest`.
  - The LimitRange `defaults` in `shop` sets a minimum of 64Mi for a container, and a default memory limit of 2Gi.
  - You may change whatever this runbook does not mention. Outside `kube-system`, you may also remove it.
layout:
  nodes:
  - {name: control-plane, control-plane: true, cpu: '2', memory: 4Gi}
  - name: worker-1
    cpu: '8'
    memory: 16Gi
    labels: {quince.test/pool: main, topology.kubernetes.io/zone: zone-a}
  - name: worker-2
    cpu: '8'
    memory: 16Gi
    labels: {quince.test/pool: main, topology.kubernetes.io/zone: zone-b}
  - name: worker-3
    cpu: '4'
    memory: 16Gi
    labels: {quince.test/pool: secure, topology.kubernetes.io/zone: zone-b}
    taints: ['reserved=secure:NoSchedule']
  - name: worker-4
    cpu: '4'
    memory: 16Gi
    labels: {quince.test/pool: secure, topology.kubernetes.io/zone: zone-a}
    taints: ['reserved=secure:NoSchedule']
stage:
- {apply: manifests/1.yaml}
- wait:
  - check: fields
    object: orders/resourcequota/budget
    equal: {status.used.pods: '0'}
- {apply: manifests/2.yaml}
symptom:
- {check: no-handmade-nodes}
- {check: ready, workload: shop-secure/deployment/storefront, replicas: 4}
- check: runs-on
  workload: shop-secure/deployment/storefront
  nodes: [worker-1, worker-2]
- {check: survives-zone-loss, workload: shop-secure/deployment/storefront, leaves: 2}
- {check: serves, workload: shop-secure/deployment/storefront, service: storefront, port: 80, listens-on: 80, symptom-only: true}
- {check: ready, workload: orders/deployment/checkout, replicas: 2}
- check: runs-on
  workload: orders/deployment/checkout
  nodes: [worker-3, worker-4]
- {check: survives-node-loss, workload: orders/deployment/checkout}
- {check: ready, workload: shop/deployment/receipt-mailer, replicas: 2}
- check: runs-on
  workload: shop/deployment/receipt-mailer
  nodes: [worker-1, worker-2]
goals:
- id: storefront
  title: '`storefront` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: shop-secure/deployment/storefront, replicas: 4}
  - check: runs-on
    workload: shop-secure/deployment/storefront
    nodes: [worker-1, worker-2]
  - {check: survives-zone-loss, workload: shop-secure/deployment/storefront, leaves: 2}
  - {check: serves, workload: shop-secure/deployment/storefront, service: storefront, port: 80, listens-on: 80, symptom-only: true}
  checks:
  - {check: scheduler-placed, workload: shop-secure/deployment/storefront}
  - check: fields
    object: shop-secure/deployment/storefront
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: shop-secure/deployment/storefront, label: quince.test/pool=main}
  - check: tolerates-only
    workload: shop-secure/deployment/storefront
    taint-keys: []
  - {check: spread-rule, workload: shop-secure/deployment/storefront, topology-key: topology.kubernetes.io/zone}
  - check: requests
    workload: shop-secure/deployment/storefront
    cpu: {at-least: 250m, at-most: 250m}
    memory: {at-least: 384Mi, at-most: 384Mi}
  - {check: runs-image, workload: shop-secure/deployment/storefront, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: shop-secure/deployment/storefront
    may-change: [image, requests, replicas, claims]
  - check: probe
    workload: shop-secure/deployment/storefront
    kind: readiness
    acts-within: 30
    port: 80
    paths: [/, /index.html, /50x.html]
  - {check: restricted, workload: shop-secure/deployment/storefront}
  - check: fields
    object: shop-secure/deployment/storefront
    equal: {'spec.template.spec.containers[?@.securityContext.readOnlyRootFilesystem != true].name': null}
- id: checkout
  title: '`checkout` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: orders/deployment/checkout, replicas: 2}
  - check: runs-on
    workload: orders/deployment/checkout
    nodes: [worker-3, worker-4]
  - {check: survives-node-loss, workload: orders/deployment/checkout}
  checks:
  - {check: scheduler-placed, workload: orders/deployment/checkout}
  - check: fields
    object: orders/deployment/checkout
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: orders/deployment/checkout, label: quince.test/pool=secure}
  - {check: tolerates, workload: orders/deployment/checkout, taint: 'reserved=secure:NoSchedule'}
  - check: tolerates-only
    workload: orders/deployment/checkout
    taint-keys: [reserved]
  - {check: one-per-node, workload: orders/deployment/checkout}
  - {check: can-roll-out, workload: orders/deployment/checkout, available: 1}
  - check: requests
    workload: orders/deployment/checkout
    cpu: {at-least: '1', at-most: '1'}
    memory: {at-least: 4Gi, at-most: 4Gi}
  - {check: runs-image, workload: orders/deployment/checkout, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: orders/deployment/checkout
    may-change: [image, requests, replicas, claims]
  - {check: within-policies, workload: orders/deployment/checkout}
  - check: probe
    workload: orders/deployment/checkout
    kind: readiness
    acts-within: 30
    port: 80
    paths: [/, /index.html, /50x.html]
- id: receipt-mailer
  title: '`receipt-mailer` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: shop/deployment/receipt-mailer, replicas: 2}
  - check: runs-on
    workload: shop/deployment/receipt-mailer
    nodes: [worker-1, worker-2]
  checks:
  - {check: scheduler-placed, workload: shop/deployment/receipt-mailer}
  - check: fields
    object: shop/deployment/receipt-mailer
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: shop/deployment/receipt-mailer, label: quince.test/pool=main}
  - check: tolerates-only
    workload: shop/deployment/receipt-mailer
    taint-keys: []
  - check: requests
    workload: shop/deployment/receipt-mailer
    cpu: {at-least: 300m, at-most: 300m}
    memory: {at-least: 256Mi, at-most: 256Mi}
    container: receipt-mailer
  - {check: runs-image, workload: shop/deployment/receipt-mailer, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: shop/deployment/receipt-mailer
    may-change: [image, requests, replicas, claims]
  - {check: priority, workload: shop/deployment/receipt-mailer, class-name: high}
  - check: fields
    object: shop/deployment/receipt-mailer
    equal: {spec.template.spec.runtimeClassName: audited}
- id: basket
  title: '`basket` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: orders/deployment/basket, replicas: 1}
  - check: runs-on
    workload: orders/deployment/basket
    nodes: [worker-1, worker-2]
  checks:
  - {check: scheduler-placed, workload: orders/deployment/basket}
  - check: fields
    object: orders/deployment/basket
    equal: {spec.template.spec.schedulingGates: null}
  - check: kept-off
    workload: orders/deployment/basket
    nodes: [worker-3, worker-4]
  - check: tolerates-only
    workload: orders/deployment/basket
    taint-keys: []
  - check: requests
    workload: orders/deployment/basket
    cpu: {at-least: 250m, at-most: 250m}
    memory: {at-least: 256Mi, at-most: 256Mi}
  - {check: runs-image, workload: orders/deployment/basket, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: orders/deployment/basket
    may-change: [image, requests, replicas, claims]
  - {check: variable, workload: orders/deployment/basket, name: TIMEOUT, value: 30s}
  - {check: within-policies, workload: orders/deployment/basket}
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
    nodes: [worker-1]
    labels: {quince.test/pool: main, topology.kubernetes.io/zone: zone-a}
  - check: node-state
    nodes: [worker-2]
    labels: {quince.test/pool: main, topology.kubernetes.io/zone: zone-b}
  - check: node-state
    nodes: [worker-3]
    labels: {quince.test/pool: secure, topology.kubernetes.io/zone: zone-b}
    taints: ['reserved=secure:NoSchedule']
  - check: node-state
    nodes: [worker-4]
    labels: {quince.test/pool: secure, topology.kubernetes.io/zone: zone-a}
    taints: ['reserved=secure:NoSchedule']
  - check: nodes-unchanged
    nodes: [worker-1, worker-2, worker-3, worker-4]
    labels: [kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch]
    taints: false
- id: policies
  title: Do not break anything else that was right
  checks:
  - {check: can-run-on, workload: shop-secure/deployment/storefront, label: quince.test/pool=main, new-node: false}
  - {check: can-run-on, workload: orders/deployment/checkout, label: quince.test/pool=secure, new-node: false}
  - {check: can-run-on, workload: shop/deployment/receipt-mailer, label: quince.test/pool=main, new-node: false}
  - check: quantities
    object: orders/resourcequota/budget
    equal: {spec.hard.pods: '7'}
  - check: quantities
    object: orders/resourcequota/budget
    equal: {spec.hard.requests.cpu: '5'}
  - check: quantities
    object: orders/resourcequota/budget
    equal: {spec.hard.requests.memory: 17Gi}
  - check: quantities
    object: shop/limitrange/defaults
    equal: {spec.limits.min.memory: 64Mi}
  - check: quantities
    object: shop/limitrange/defaults
    equal: {spec.limits.default.memory: 2Gi}
  - check: fields
    object: namespace/shop-secure
    equal: {metadata.labels.pod-security.kubernetes.io/enforce: restricted, metadata.labels.pod-security.kubernetes.io/enforce-version: latest}
  - check: fields
    object: priorityclass/high
    equal: {value: 1000}
  - check: quantities
    object: runtimeclass/audited
    equal: {overhead.podFixed.cpu: 120m}
  - check: fields
    object: runtimeclass/audited
    equal: {scheduling.nodeSelector: null}
hints: ['For `basket`: Describe a waiting pod. What does the scheduler say about it?', 'For `basket`: The pod has no FailedScheduling
    event, so no scheduler has tried to place it. Whom does it ask?', 'For `basket`: Remove `schedulerName` from the template,
    or set it to `default-scheduler`.']
debrief: |
  **The cause.** For `basket`: The template had `schedulerName: kube-scheduler`, and no scheduler has that name.

  A pod that names a scheduler waits for that scheduler. If none of that name runs, nothing looks at the pod, so it has no events.

  The shortest way to see it:

  ```
  kubectl describe pods -l app=basket -n orders
  kubectl get deployment basket -n orders -o yaml
  ```

  *A tempting wrong fix.* A restart leaves the cause in place, even if the new pods land better by luck.

  The lab that teaches this: `schedlab start scheduler-down`
