format: 1
title: On call at Basketeer
topics: [drills]
level: beginner
minutes: 8
story: |
  Basketeer sells groceries online. It is 03:10, and your phone has just woken you. The person who knows this cluster best left last month. The runbook is correct: make the cluster agree with it.

  **Alerts**

  - An audit found `basket` on a node where it does not belong.

  **Runbook: the nodes.** They have no other taints or cordons than these.

  - The pool `apps` has the label `basketeer.test/pool=apps`. By zone: `node-03` in `us-east-1a`; `node-01` in `us-east-1b`; `node-02` in `us-east-1c`. `node-04` in `us-east-1b` is its spare: it has the label, stays cordoned, and runs no replicas.
  - The pool `memory` has the label `basketeer.test/pool=memory` and the taint `dedicated=memory:NoExecute`. By zone: `node-05` in `us-east-1a`; `node-06` in `us-east-1b`.
  - The pool `burst` is the Auto Scaling group `burst-nodes`, whose nodes come with the label `basketeer.test/pool=burst` and the taint `workload=burst:NoSchedule`. Its minimum is 1 and its maximum is 6. Today's load needs 2 nodes, and the cluster autoscaler must be able to remove any more.
  - `control-plane` keeps its taint, and runs no service.

  **Runbook: the services.** CPU and memory are the exact requests of one pod.

  | Service | Kind | Namespace | Pool | Replicas | CPU | Memory |
  | :-- | :-- | :-- | :-- | :-- | :-- | :-- |
  | mobile-gateway | Deployment | catalog | apps | 4 | 100m | 192Mi |
  | price-engine | Deployment | catalog | memory | 2 | 1 | 2Gi |
  | demand-forecast | Deployment | catalog | burst | 2 | 2500m | 4Gi |
  | basket | Deployment | stores | apps | 3 | 200m | 128Mi |

  - `mobile-gateway` answers the shopping app. It must survive the loss of any node, and have a hard or soft constraint that spreads it over nodes.
  - `price-engine` works out every offer. A hard constraint must keep its replicas on different nodes. It reads `REGION=europe` from a ConfigMap. It has the PriorityClass `high`, whose value is 50000. It runs the company's own image, `registry.schedlab.test/price-engine:1.1`, with a memory limit of at most 4Gi. It has readiness and liveness probes for `/ping`, on port 8000. It reads `/etc/price-engine/config.toml` from its volume `settings`, which is the ConfigMap `price-engine-files`. Leave that ConfigMap as it is.
  - `demand-forecast` predicts next week's sales.
  - `basket` keeps what people are about to buy. It needs no selector, as long as taints keep it out of the other pools. It has a readiness probe for the page `/`, on port 80. The Service of the same name selects its pods and no others, and takes requests on port 80. Its template states the command `nginx -g 'daemon off;'`.

  **Runbook: policy**

  - Unless its entry says otherwise, a service runs `nginx:1.29-alpine`, and keeps its containers and commands. Any revision that works will do. The default scheduler must be able to place its next pod with no help.
  - Probes are HTTP requests to the pod. A readiness probe must notice a hang within 30 seconds. A liveness probe must notice one within 10 seconds, and a container that never answers within 60 seconds of its start.
  - Unless its entry says otherwise, a service requires its pool's label, and may use every node of the pool. It tolerates the taints of the pools where it runs, and no other taint key.
  - Rollouts of `price-engine` must finish by themselves, with at most one replica unavailable.
  - The nodes' labels for host name, operating system and architecture are true, and stay as they are.
  - The LimitRange `defaults` in `catalog` sets a minimum of 64Mi for a container, and a default memory limit of 8Gi.
  - You may change whatever this runbook does not mention. Outside `kube-system`, you may also remove it.
simulator-only: One of its services has an image that no registry holds.
layout:
  nodes:
  - {name: control-plane, control-plane: true, cpu: '2', memory: 4Gi}
  - name: node-01
    cpu: '4'
    memory: 16Gi
    labels: {basketeer.test/pool: apps, topology.kubernetes.io/zone: us-east-1b}
  - name: node-02
    cpu: '4'
    memory: 16Gi
    labels: {basketeer.test/pool: apps, topology.kubernetes.io/zone: us-east-1c}
  - name: node-03
    cpu: '4'
    memory: 16Gi
    labels: {basketeer.test/pool: apps, topology.kubernetes.io/zone: us-east-1a}
  - name: node-04
    cpu: '4'
    memory: 16Gi
    labels: {basketeer.test/pool: apps, topology.kubernetes.io/zone: us-east-1b}
  - name: node-05
    cpu: '4'
    memory: 64Gi
    labels: {basketeer.test/pool: memory, topology.kubernetes.io/zone: us-east-1a}
    taints: ['dedicated=memory:NoExecute']
  - name: node-06
    cpu: '4'
    memory: 64Gi
    labels: {basketeer.test/pool: memory, topology.kubernetes.io/zone: us-east-1b}
    taints: ['dedicated=memory:NoExecute']
  node-groups:
  - name: burst-nodes
    instance-type: m5.xlarge
    machine:
      cpu: '4'
      memory: 16Gi
      labels: {basketeer.test/pool: burst}
      taints: ['workload=burst:NoSchedule']
    min: 1
    max: 6
    size: 2
  images:
  - name: registry.schedlab.test/price-engine
    tags: ['1.1']
    ports: [8000]
    paths: [/ping]
    start-seconds: 0
    memory: 1792Mi
    needs:
    - env: [REGION]
      log: 'fatal: the variable REGION is not set'
    - {file: /etc/price-engine/config.toml, log: 'fatal: open /etc/price-engine/config.toml: no such file or directory'}
    log: [Listening on port 8000. Health is at /ping.]
stage:
- {apply: manifests/1.yaml}
- {patch: manifests/2.yaml}
- {apply: manifests/3.yaml}
- {patch: manifests/4.yaml}
- {apply: manifests/5.yaml}
symptom:
- {check: no-handmade-nodes}
- {check: ready, workload: catalog/deployment/mobile-gateway, replicas: 4}
- check: runs-on
  workload: catalog/deployment/mobile-gateway
  nodes: [node-01, node-02, node-03]
- {check: survives-node-loss, workload: catalog/deployment/mobile-gateway}
- {check: ready, workload: catalog/deployment/price-engine, replicas: 2}
- check: runs-on
  workload: catalog/deployment/price-engine
  nodes: [node-05, node-06]
- {check: survives-node-loss, workload: catalog/deployment/price-engine}
- {check: ready, workload: catalog/deployment/demand-forecast, replicas: 2}
- check: runs-on
  workload: catalog/deployment/demand-forecast
  nodes: [basketeer.test/pool=burst]
- {check: would-shrink, group: burst-nodes, to: 2}
goals:
- id: mobile-gateway
  title: '`mobile-gateway` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: catalog/deployment/mobile-gateway, replicas: 4}
  - check: runs-on
    workload: catalog/deployment/mobile-gateway
    nodes: [node-01, node-02, node-03]
  - {check: survives-node-loss, workload: catalog/deployment/mobile-gateway}
  checks:
  - {check: scheduler-placed, workload: catalog/deployment/mobile-gateway}
  - check: fields
    object: catalog/deployment/mobile-gateway
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: catalog/deployment/mobile-gateway, label: basketeer.test/pool=apps}
  - check: tolerates-only
    workload: catalog/deployment/mobile-gateway
    taint-keys: []
  - {check: spread-rule, workload: catalog/deployment/mobile-gateway}
  - check: requests
    workload: catalog/deployment/mobile-gateway
    cpu: {at-least: 100m, at-most: 100m}
    memory: {at-least: 192Mi, at-most: 192Mi}
  - {check: runs-image, workload: catalog/deployment/mobile-gateway, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: catalog/deployment/mobile-gateway
    may-change: [image, requests, replicas, claims]
- id: price-engine
  title: '`price-engine` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: catalog/deployment/price-engine, replicas: 2}
  - check: runs-on
    workload: catalog/deployment/price-engine
    nodes: [node-05, node-06]
  - {check: survives-node-loss, workload: catalog/deployment/price-engine}
  checks:
  - {check: scheduler-placed, workload: catalog/deployment/price-engine}
  - check: fields
    object: catalog/deployment/price-engine
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: catalog/deployment/price-engine, label: basketeer.test/pool=memory}
  - {check: tolerates, workload: catalog/deployment/price-engine, taint: 'dedicated=memory:NoExecute'}
  - check: tolerates-only
    workload: catalog/deployment/price-engine
    taint-keys: [dedicated]
  - {check: one-per-node, workload: catalog/deployment/price-engine}
  - {check: can-roll-out, workload: catalog/deployment/price-engine, available: 1}
  - check: requests
    workload: catalog/deployment/price-engine
    cpu: {at-least: '1', at-most: '1'}
    memory: {at-least: 2Gi, at-most: 2Gi}
  - {check: runs-image, workload: catalog/deployment/price-engine, image: 'registry.schedlab.test/price-engine:1.1'}
  - check: workload-intact
    workload: catalog/deployment/price-engine
    may-change: [image, requests, replicas, claims]
  - {check: variable, workload: catalog/deployment/price-engine, name: REGION, value: europe}
  - {check: priority, workload: catalog/deployment/price-engine, class-name: high}
  - check: probe
    workload: catalog/deployment/price-engine
    kind: readiness
    acts-within: 30
    port: 8000
    paths: [/ping]
  - check: probe
    workload: catalog/deployment/price-engine
    kind: liveness
    acts-within: 10
    first-acts-within: 60
    port: 8000
    paths: [/ping]
  - check: limits
    workload: catalog/deployment/price-engine
    memory: {at-most: 4Gi}
  - check: fields
    object: catalog/deployment/price-engine
    equal: {? 'spec.template.spec.containers[?match(@.image, ''(docker[.]io/)?(library/)?registry[.]schedlab[.]test/price-engine:1[.]1'')].volumeMounts[?(match(@.mountPath,
        ''/etc/price-engine/?'') && !@.subPath) || (@.mountPath == ''/etc/price-engine/config.toml'' && @.subPath == ''config.toml'')].name'
      : settings, 'spec.template.spec.volumes[?@.name == ''settings''].configMap.name': price-engine-files, 'spec.template.spec.volumes[?@.name == ''settings''].configMap.items[?@.key != @.path].path': null}
- id: demand-forecast
  title: '`demand-forecast` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: catalog/deployment/demand-forecast, replicas: 2}
  - check: runs-on
    workload: catalog/deployment/demand-forecast
    nodes: [basketeer.test/pool=burst]
  - {check: would-shrink, group: burst-nodes, to: 2}
  checks:
  - {check: scheduler-placed, workload: catalog/deployment/demand-forecast}
  - check: fields
    object: catalog/deployment/demand-forecast
    equal: {spec.template.spec.schedulingGates: null}
  - {check: confined, workload: catalog/deployment/demand-forecast, label: basketeer.test/pool=burst}
  - {check: tolerates, workload: catalog/deployment/demand-forecast, taint: 'workload=burst:NoSchedule'}
  - check: tolerates-only
    workload: catalog/deployment/demand-forecast
    taint-keys: [workload]
  - check: requests
    workload: catalog/deployment/demand-forecast
    cpu: {at-least: 2500m, at-most: 2500m}
    memory: {at-least: 4Gi, at-most: 4Gi}
  - {check: runs-image, workload: catalog/deployment/demand-forecast, image: 'nginx:1.29-alpine'}
  - check: workload-intact
    workload: catalog/deployment/demand-forecast
    may-change: [image, requests, replicas, claims]
- id: basket
  title: '`basket` meets the runbook'
  points: 20
  alert:
  - {check: ready, workload: stores/deployment/basket, replicas: 3}
  - check: runs-on
    workload: stores/deployment/basket
    nodes: [node-01, node-02, node-03]
  - {check: serves, workload: stores/deployment/basket, service: basket, port: 80, listens-on: 80, symptom-only: true}
  checks:
  - {check: scheduler-placed, workload: stores/deployment/basket}
  - check: fields
    object: stores/deployment/basket
    equal: {spec.template.spec.schedulingGates: null}
  - check: kept-off
    workload: stores/deployment/basket
    nodes: [node-05, node-06]
  - check: tolerates-only
    workload: stores/deployment/basket
    taint-keys: []
  - check: requests
    workload: stores/deployment/basket
    cpu: {at-least: 200m, at-most: 200m}
    memory: {at-least: 128Mi, at-most: 128Mi}
  - {check: runs-image, workload: stores/deployment/basket, image: 'nginx:1.29-alpine'}
  - check: fields
    object: stores/deployment/basket
    equal:
      spec.template.spec.containers[?match(@.image, '(docker[.]io/)?(library/)?nginx:1[.]29-alpine')]['command', 'args'][*]: [
        nginx, -g, daemon off;]
  - check: probe
    workload: stores/deployment/basket
    kind: readiness
    acts-within: 30
    port: 80
    paths: [/, /index.html, /50x.html]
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
    labels: {basketeer.test/pool: apps, topology.kubernetes.io/zone: us-east-1b}
  - check: node-state
    nodes: [node-02]
    labels: {basketeer.test/pool: apps, topology.kubernetes.io/zone: us-east-1c}
  - check: node-state
    nodes: [node-03]
    labels: {basketeer.test/pool: apps, topology.kubernetes.io/zone: us-east-1a}
  - check: node-state
    nodes: [node-04]
    labels: {basketeer.test/pool: apps, topology.kubernetes.io/zone: us-east-1b}
    cordoned: true
  - check: node-state
    nodes: [node-05]
    labels: {basketeer.test/pool: memory, topology.kubernetes.io/zone: us-east-1a}
    taints: ['dedicated=memory:NoExecute']
  - check: node-state
    nodes: [node-06]
    labels: {basketeer.test/pool: memory, topology.kubernetes.io/zone: us-east-1b}
    taints: ['dedicated=memory:NoExecute']
  - check: nodes-unchanged
    nodes: [node-01, node-02, node-03, node-04, node-05, node-06]
    labels: [kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch]
    taints: false
- id: policies
  title: Do not break anything else that was right
  checks:
  - {check: can-run-on, workload: catalog/deployment/mobile-gateway, label: basketeer.test/pool=apps, new-node: false}
  - {check: can-run-on, workload: catalog/deployment/price-engine, label: basketeer.test/pool=memory, new-node: false}
  - {check: can-run-on, workload: catalog/deployment/demand-forecast, label: basketeer.test/pool=burst, new-node: false}
  - check: node-group
    group: burst-nodes
    min: {at-least: 1, at-most: 1}
  - check: node-group
    group: burst-nodes
    max: {at-least: 6, at-most: 6}
  - check: quantities
    object: catalog/limitrange/defaults
    equal: {spec.limits.min.memory: 64Mi}
  - check: quantities
    object: catalog/limitrange/defaults
    equal: {spec.limits.default.memory: 8Gi}
  - check: fields
    object: catalog/configmap/price-engine-files
    equal: {data.config.toml: batch = 200}
  - check: fields
    object: priorityclass/high
    equal: {value: 50000}
hints: ['For `basket`: See where the pods run. What should have kept them off that node?', 'For `basket`: The node has its
    taint. Why does the taint not stop these pods?', 'For `basket`: Remove the toleration from the template.']
debrief: |
  **The cause.** For `basket`: The template tolerated `dedicated`, which it has no need of.

  A toleration that was copied from another service lets a pod into that service's pool. With no selector, the scheduler is then free to use it.

  The shortest way to see it:

  ```
  kubectl get pods -l app=basket -o wide -n stores
  kubectl get deployment basket -n stores -o yaml
  ```

  *A tempting wrong fix.* A restart leaves the cause in place, even if the new pods land better by luck.

  The lab that teaches this: `schedlab start permission-not-attraction`
