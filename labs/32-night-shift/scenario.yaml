format: 1
title: Night shift
topics: [maintenance and recovery, troubleshooting]
style: incident
level: advanced
cka: true
minutes: 20

story: |
  03:40. Four alerts from namespace `production`, after an evening of releases and of maintenance that is now over.

  The runbook has three lines. `scorer` needs a GPU machine, and everything else belongs in the pool `general`. `mailer` was sized at 64Mi. No two replicas of `frontend` may share a node.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {pool: general}}
    - {name: node-02, labels: {pool: general}}
    - {name: gpu-node-1, labels: {sku: gpu}, taints: ["sku=gpu:NoSchedule"], extended-resources: {nvidia.com/gpu: 2}}

stage:
  - patch: manifests/maintenance.yaml
  - apply: manifests/production.yaml

symptom:
  - {check: pending, workload: production/deployment/orders}
  - {check: pending, workload: production/deployment/scorer}
  - {check: pending, workload: production/deployment/mailer}
  - {check: pending, workload: production/deployment/frontend, replicas: 1}

goals:
  - id: ordering
    title: "`orders` is ready, and a placement constraint limits it to `pool=general`"
    points: 25
    checks:
      - {check: ready, workload: production/deployment/orders}
      - {check: confined, workload: production/deployment/orders, label: pool=general}
  - id: scoring
    title: "`scorer` is ready, and a placement constraint limits it to `sku=gpu`"
    points: 25
    checks:
      - {check: ready, workload: production/deployment/scorer}
      - {check: confined, workload: production/deployment/scorer, label: sku=gpu}
  - id: mailing
    title: "`mailer` is ready, with the memory request that the runbook gives"
    points: 25
    checks:
      - {check: ready, workload: production/deployment/mailer}
      - {check: requests, workload: production/deployment/mailer, memory: {at-least: 64Mi, at-most: 64Mi}}
  - id: serving
    title: Both replicas of `frontend` are ready, and every node is in service
    points: 25
    checks:
      - {check: ready, workload: production/deployment/frontend}
      - {check: in-service}

guards:
  - id: runbook
    title: A hard constraint that selects only the replicas of `frontend` keeps them apart, and placement constraints limit it and `mailer` to `pool=general`
    checks:
      - {check: one-per-node, workload: production/deployment/frontend}
      - {check: confined, workload: production/deployment/frontend, label: pool=general}
      - {check: confined, workload: production/deployment/mailer, label: pool=general}
  - id: same-work
    title: Except for corrections from the runbook, each workload keeps its replicas, image, command and requests
    checks:
      - {check: workload-intact, workload: production/deployment/orders}
      - {check: workload-intact, workload: production/deployment/scorer}
      - {check: workload-intact, workload: production/deployment/frontend}
      - {check: workload-intact, workload: production/deployment/mailer, may-change: [requests]}
      - {check: requests, workload: production/deployment/mailer, cpu: {at-least: 100m}}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `pool` and `sku` labels
    checks:
      - {check: nodes-unchanged, labels: [pool, sku]}
  - preset: no-blanket-toleration
    workloads: [production/deployment/orders, production/deployment/scorer, production/deployment/mailer, production/deployment/frontend]
  - preset: scheduler-decides
    workloads: [production/deployment/orders, production/deployment/scorer, production/deployment/mailer, production/deployment/frontend]

hints:
  - >-
    Four alerts may have different causes. Run `kubectl get nodes -L pool,sku`, then read the FailedScheduling event of
    one pod from each Deployment. For each, ask why the node where it belongs refused it.
  - >-
    One fault is on a node, and was left over from the maintenance. The other three are in pod templates. Read a label's
    key, a toleration's effect and a quantity's unit, letter by letter.
  - >-
    Uncordon `node-01`. In `orders`, replace the selector's key `node-pool` with `pool`, and make sure that the old key
    is gone. Make the toleration of `scorer` match the effect `NoSchedule`. Set the memory request of `mailer` to
    `64Mi`.

debrief: |
  **What was wrong.** There were four unrelated faults.

  - `orders` selected the key `node-pool`, and the nodes have `pool`.
  - `scorer` tolerated `sku=gpu` with the effect `NoExecute`, and the taint has `NoSchedule`. One effect does not
    include another.
  - `mailer` requested 64Gi of memory, where 64Mi was meant.
  - `frontend` needs two nodes, and `node-01` was still cordoned. Its template was right.

  **Why the method works.** An event counts each node under the first test that it failed. The cordon and the taints
  appeared in all four events, and were mostly not the cause. Decide where a pod belongs, and look for the reason that
  applies to that node. Read the event again after each change, since one reason can hide another.

  **Tempting wrong fixes.**

  - *Patch in the right selector.* A patch merges maps, so the wrong key stays unless you set it to `null`.
  - *Remove the GPU taint.* That opens the machine to every pod.
  - *Remove the anti-affinity.* Both replicas then run on one node, and fail together if it fails.
  - *Tolerate the cordon.* The node stays closed to everything else, and `frontend` will ignore the next cordon too.

  **In the exam.** Look at everything first, fix one thing at a time, and confirm each fix.

  ```
  kubectl get nodes --show-labels
  kubectl describe nodes | grep -E '^(Name|Taints|Unschedulable):'
  kubectl get events -n NAMESPACE --field-selector reason=FailedScheduling
  kubectl edit deployment NAME -n NAMESPACE
  kubectl get deployments -n NAMESPACE    # READY and UP-TO-DATE
  ```

questions:
  shared-reason:
    ask: >-
      Suppose that the same reason appears in the FailedScheduling events of all four workloads. What does that prove?
    choices:
      - say: "They have one cause"
        because: >-
          An event lists a reason for every node, including nodes where the pod was never meant to run.
      - say: "Only that some node refuses each of them for that reason"
        right: true
        because: >-
          It may be a node that none of them needs. For each pod, ask why the nodes where it belongs refused it.
      - say: "Removing that obstacle will start at least one of them"
        because: >-
          A node is counted under the first test that it fails. It may fail the next one too.

variants:
  production: [live-#, prod-#]
  orders: [baskets, bookings]
  scorer: [fraud-model, ranker]
  mailer: [notifier, postman]
  general: [standard, shared]
  node-01: [worker-a, node-11]
