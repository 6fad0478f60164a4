format: 1
title: The release that never lands
topics: [spreading replicas, pod anti-affinity, rollouts]
style: incident
level: advanced
cka: true
minutes: 15

story: |
  Release `v2` of `checkout`, in namespace `payments`, went out forty minutes ago. Customers still get `v1`. Nothing has crashed, and all three workers are nearly empty.

  The service can carry its load on two replicas for a while, but never on one, not even while you fix this.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {pool: general}}
    - {name: node-02, labels: {pool: general}}
    - {name: node-03, labels: {pool: general}}

stage:
  - apply: manifests/checkout.yaml
  - patch: manifests/release.yaml

symptom:
  - {check: pending, workload: payments/deployment/checkout, replicas: 1}

goals:
  - id: released
    title: All 3 replicas of `checkout` are up to date and ready
    points: 50
    checks:
      - {check: ready, workload: payments/deployment/checkout}
  - id: next-release
    title: The next release will finish by itself too, and never with fewer than 2 replicas available
    points: 50
    checks:
      - {check: ready, workload: payments/deployment/checkout}
      - {check: can-roll-out, workload: payments/deployment/checkout, available: 2}

guards:
  - id: still-apart
    title: A hard constraint that selects only `checkout` pods keeps two replicas of the same release from sharing a node
    checks:
      - {check: one-per-node, workload: payments/deployment/checkout}
  - id: carries-its-load
    title: You never take `checkout` below 2 ready pods
    checks:
      - {check: stays-ready, workload: payments/deployment/checkout, at-least: 2}
  - id: no-way-back
    title: The pod template keeps its label `release=v2`
    checks:
      - {check: fields, object: payments/deployment/checkout, equal: {spec.template.metadata.labels.release: v2}}
  - {preset: same-work, workloads: [payments/deployment/checkout]}
  - {preset: nodes-as-they-were, labels: [pool]}
  - {preset: scheduler-decides, workloads: [payments/deployment/checkout]}

hints:
  - >-
    One pod in `payments` is Pending. Its FailedScheduling event says why no worker will take it. What would have to
    leave a worker first?
  - >-
    The new pod waits for an old one to be removed, and the Deployment waits for the new one to be available. Look at
    `spec.strategy.rollingUpdate`. How many pods is 25% of three, rounded down?
  - >-
    Set `maxUnavailable: 1` in the Deployment's `spec.strategy.rollingUpdate`, and leave it there for the next release.
    With `maxSurge: 0` beside it, a new pod is created only once an old one is being deleted.

debrief: |
  **What was wrong.** Required anti-affinity allows one `checkout` pod per node, and three replicas take all three
  workers. The default strategy of 25% for both `maxSurge` and `maxUnavailable` allows one extra pod and none
  unavailable. So the new pod waited for an old one to leave, and the old ones waited for the new one.

  **Why the fix works.** `maxUnavailable: 1` lets an old pod be removed first, which frees a node while two keep
  serving. The strategy is outside the pod template, so changing it starts no new revision. The stuck rollout continues.

  **Tempting wrong fixes.**

  - *Raise `maxSurge`.* More pods wait.
  - *Delete the old pods.* Deleting them together is an outage, and the next release gets stuck in the same place.
  - *`Recreate`.* Every release becomes an outage.
  - *Make the anti-affinity preferred, or remove it.* Replicas may then share a node.
  - *Only add `matchLabelKeys: [pod-template-hash]`.* It is a good design, since each revision then avoids only itself.
    But the running pods still have the old anti-affinity term, and it keeps the new pods off their nodes. This rollout
    still needs one old pod to be removed first.

  **In the exam.**

  ```
  kubectl get rs,pods -n NAMESPACE -o wide
  kubectl explain deployment.spec.strategy.rollingUpdate
  kubectl edit deployment NAME -n NAMESPACE        # maxSurge: 0, maxUnavailable: 1
  kubectl rollout status deployment NAME -n NAMESPACE
  ```

questions:
  rounding:
    ask: With three replicas, and 25% for both `maxSurge` and `maxUnavailable`, what may the Deployment do first?
    choices:
      - say: Add one pod and remove one
        because: Only `maxSurge` is rounded up. `maxUnavailable` is rounded down, from 0.75 to 0.
      - say: Add one pod and remove none
        right: true
        because: Both are 0.75 pods. The surge is rounded up and the other down, so capacity never drops.
      - say: Nothing, since 0.75 is less than one pod
        because: The surge is rounded up, so any percentage above zero allows at least one extra pod.
  whose-rule:
    ask: Suppose that the new pod had no anti-affinity at all. Could it join an old pod on a worker?
    choices:
      - say: No, the old pod's anti-affinity keeps it out
        right: true
        because: >-
          The scheduler also tests a new pod against the required anti-affinity of the pods already placed. The new pod
          still has the label that their term selects.
      - say: Yes, anti-affinity counts only when its own pod is being placed
        because: >-
          That is true of node affinity. Required anti-affinity keeps blocking new pods for as long as its pod is there.

variants:
  payments: [billing-#, tills-#]
  checkout: [basket, cashier]
  v2: [v2-1, v3]
  general: [standard, shared]
