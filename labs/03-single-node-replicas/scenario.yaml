format: 1
title: Three replicas, one outage
topics: [spreading replicas, topology spread, pod anti-affinity, node failure]
style: incident
level: intermediate
cka: true
minutes: 20

story: |
  The storefront, `web` in namespace `shop`, runs three replicas so that it can lose a machine and stay up. The cluster has three workers, and every dashboard is green.

  Yet when one worker lost power last week, the whole site went down for minutes. It was put back just as it had been. Find out why three replicas did not help, and make sure that it cannot happen again.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: &pool {platform.test/node-pool: general}}
    - {name: node-02, labels: *pool, joins-later: true}
    - {name: node-03, labels: *pool, joins-later: true}

stage:
  - apply: manifests/shop.yaml
  - apply: manifests/service.yaml
  - join: node-02
  - join: node-03

symptom:
  - {check: ready, workload: &storefront shop/deployment/web}
  - {check: runs-on, workload: *storefront, nodes: [node-01]}

goals:
  - id: survives
    title: All 3 replicas of `web` are up to date and ready, and losing any one node would leave at least one
    points: 60
    checks:
      - {check: ready, workload: *storefront}
      - {check: survives-node-loss, workload: *storefront}
  - id: by-rule
    title: A placement constraint, hard or soft, that selects only the pods of `web` keeps it that way when pods are replaced
    points: 40
    checks:
      - {check: survives-node-loss, workload: *storefront}
      - {check: spread-rule, workload: *storefront}

guards:
  - {preset: same-work, workloads: [*storefront], id: same-service}
  - id: workers-in-service
    title: No worker is left cordoned or tainted, taken out of its pool, deleted or added by hand
    checks:
      - {check: in-service, nodes: &workers [node-01, node-02, node-03]}
      - {check: nodes-unchanged, nodes: *workers, labels: [platform.test/node-pool]}
      - {check: no-handmade-nodes}
  - id: control-plane-closed
    title: "`web` is not allowed onto the control plane"
    checks:
      - {check: kept-off, workload: *storefront, nodes: [control-plane]}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node
    checks:
      - {check: scheduler-placed, workload: *storefront}

hints:
  - >-
    Look at the NODE column of `kubectl get pods -n shop -o wide`. Kubernetes never moves a running pod to balance the
    nodes, so you need new pods, and something that tells the scheduler to keep them apart.
  - >-
    Two fields of a pod can say that: see `kubectl explain pod.spec.topologySpreadConstraints` and
    `kubectl explain pod.spec.affinity.podAntiAffinity`. Each of them needs to know which pods to count, and which node
    label tells one node from another.
  - >-
    Under `spec.template.spec` of the Deployment, add one entry to `topologySpreadConstraints`, with `maxSkew: 1`,
    `topologyKey: kubernetes.io/hostname`, `whenUnsatisfiable: DoNotSchedule`, and a `labelSelector` whose
    `matchLabels` is `app: web`.

debrief: |
  **What was wrong.** The three pods were placed when `node-01` was the only worker. The scheduler decides once for
  each pod and never looks again, so the workers that joined later stayed empty. Replicas protect you only from
  failures that they do not share.

  **Why the fix works.** The constraint is in the pod template, so adding it replaced the pods, and it applies to every
  pod from now on. It counts the pods that its `labelSelector` selects in each domain, which is one value of its
  `topologyKey`.

  | Constraint | When it cannot be met |
  | --- | --- |
  | Spread, `DoNotSchedule` | The pod waits. Replicas may share a node, within `maxSkew`. |
  | Required anti-affinity | The pod waits. No two replicas share a node, so a fourth needs a fourth node. |
  | Spread with `ScheduleAnyway`, or preferred anti-affinity | The pod runs anyway. The constraint only adds to a node's score. |

  **Did you end with 0, 2 and 1?** During a rollout the old pods match the selector too, so `node-01` looks crowded
  until they are gone, and nothing rebalances afterwards. That survives the loss of a node, and passes. Add
  `matchLabelKeys: [pod-template-hash]` to a hard constraint and each revision counts only its own pods: 1, 1 and 1.

  **Tempting wrong fixes.**

  - *Restart the Deployment.* The pods will probably spread, because by default the scheduler prefers that. It is a weak
    preference, and other scores can outweigh it when the cluster is busier.
  - *A selector that matches nothing, or a spread over a key that all nodes share.* The API server accepts both, and
    neither keeps anything apart.
  - *Cordon `node-01`.* You give up a third of your capacity, and the Deployment still has no constraint that spreads
    its pods.
  - *Required anti-affinity with `maxUnavailable: 0`.* With as many replicas as nodes, the next pod has nowhere to go
    until an old one leaves, and no old one may leave. The rollout hangs.

  **In the exam.** No kubectl flag writes these constraints. Use `kubectl edit`, take the field names from
  `kubectl explain pod.spec.topologySpreadConstraints`, and confirm with `kubectl get pods -o wide`.

variants:
  web: [frontend, catalog, portal]
  shop: [store-#, market-#, boutique-#]
  general: [standard, shared, apps]
  node-01: [worker-a, node-11]
  node-02: [worker-b, node-12]
  node-03: [worker-c, node-13]
  250m: [200m, 300m, 400m]
  256Mi: [192Mi, 384Mi, 512Mi]
