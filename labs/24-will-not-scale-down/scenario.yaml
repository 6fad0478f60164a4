format: 1
title: Four nodes for a trickle
topics: [node groups, cluster autoscaler, PodDisruptionBudgets, on-call practice]
style: incident
level: advanced
cka: false
minutes: 20

story: |
  It is Sunday, and the four nodes of the group `eks-services` are nearly idle. Two would do, and the group's minimum is two, but the autoscaler removes none. Everything on them is in namespace `weekend`.

  `edge-proxy` is to keep its four replicas. They are better apart, but they may share a node. `sessions` needs one of its two replicas at all times. Whoever started `debug-shell` has finished with it.

  Node groups and the autoscaler are on-call practice, not CKA material.

layout:
  style: eks
  node-groups:
    - name: eks-system
      instance-type: m5.xlarge
      zones: [us-east-1a, us-east-1b]
      min: 1
      max: 1
      size: 1
      machine:
        cpu: 4
        memory: 16Gi
        reserved: {cpu: 80m, memory: 1Gi}
        pods: 58
    - name: eks-services
      instance-type: m5.xlarge
      zones: [us-east-1a, us-east-1b, us-east-1c, us-east-1d]
      min: 2
      max: 6
      size: 4
      machine:
        cpu: 4
        memory: 16Gi
        reserved: {cpu: 80m, memory: 1Gi}
        pods: 58
        taints: ["pool=services:NoSchedule"]

stage:
  - apply: manifests/weekend.yaml
  - apply: manifests/edge.yaml

symptom:
  - {check: ready, workload: weekend/deployment/edge-proxy}
  - {check: ready, workload: weekend/deployment/sessions}

goals:
  - id: nothing-irreplaceable
    title: No pod in `weekend` is of a type that the autoscaler never evicts
    points: 25
    checks:
      - {check: movable, namespace: weekend}
  - id: budget-allows
    title: The budget of `sessions` lets a pod be moved
    points: 25
    checks:
      - {check: budget, workload: weekend/deployment/sessions, keeps: 1}
  - id: shrinks
    title: Both services are ready, and the autoscaler is free to take `eks-services` down to 2 nodes
    points: 50
    checks:
      - {check: ready, workload: weekend/deployment/edge-proxy}
      - {check: ready, workload: weekend/deployment/sessions}
      - {check: would-shrink, group: eks-services, to: 2}

guards:
  - id: still-protected
    title: One budget, for `sessions` alone, keeps at least one of its pods, and a placement constraint, hard or soft, that selects only the `edge-proxy` pods keeps them from all running on one node
    checks:
      - {check: budget, workload: weekend/deployment/sessions, keeps: 1, allows-eviction: false}
      - {check: spread-rule, workload: weekend/deployment/edge-proxy}
  - id: no-outage
    title: You never leave `sessions` without a ready pod
    checks:
      - {check: stays-ready, workload: weekend/deployment/sessions, at-least: 1}
  - {preset: same-work, workloads: [weekend/deployment/edge-proxy, weekend/deployment/sessions]}
  - id: groups-as-they-were
    title: Both groups keep their minimum and maximum
    checks:
      - {check: node-group, group: eks-system, min: {at-least: 1, at-most: 1}, max: {at-least: 1, at-most: 1}}
      - {check: node-group, group: eks-services, min: {at-least: 2, at-most: 2}, max: {at-least: 6, at-most: 6}}
  - id: in-their-pool
    title: Both services stay in `eks-services`, on nodes that the scheduler chooses
    checks:
      - {check: confined, workload: weekend/deployment/edge-proxy, label: eks.amazonaws.com/nodegroup=eks-services}
      - {check: confined, workload: weekend/deployment/sessions, label: eks.amazonaws.com/nodegroup=eks-services}
      - {check: scheduler-placed, workload: weekend/deployment/edge-proxy}
      - {check: scheduler-placed, workload: weekend/deployment/sessions}

hints:
  - >-
    The autoscaler says why it keeps each node: `kubectl logs -n kube-system deployment/cluster-autoscaler --tail=20`.
    How many different reasons are there?
  - >-
    One pod has no controller, one budget allows no eviction, and one placement constraint leaves its pods no other
    node. The log gives only one reason for a node, and that constraint blocks the removal of all four.
  - >-
    Delete `debug-shell`. Set `maxUnavailable: 1` in the budget of `sessions`. Turn the required anti-affinity of
    `edge-proxy` into a preferred one, whose entry takes a `weight` and a `podAffinityTerm`.

debrief: |
  **What was wrong.** An idle node is removed only if its pods can be evicted and placed elsewhere. Nothing would
  recreate `debug-shell`. The budget of `sessions` had `maxUnavailable: 0`, which forbids every eviction. And required
  anti-affinity gave each of the four `edge-proxy` pods a node of its own, so none had anywhere to go.

  **Why the fix works.** Each setting now asks for only what the service needs. A budget of `maxUnavailable: 1` or
  `minAvailable: 1` keeps one of two pods serving while the other moves. Preferred anti-affinity, or a `ScheduleAnyway`
  constraint, spreads pods when it can and never excludes a node. The bare pod can be deleted, or annotated with
  `cluster-autoscaler.kubernetes.io/safe-to-evict=true`, in which case it is lost with its node.

  **Tempting wrong fixes.**

  - *Lower the group's desired capacity.* The cloud terminates machines without asking the scheduler, and two proxies
    are left Pending until the autoscaler grows the group again.
  - *Delete the budget.* Both `sessions` pods could then be evicted together.
  - *Remove the proxy's anti-affinity.* Nothing in its spec then asks for the pods to be apart.
  - *Run fewer proxies.* The service needs four.

  **On call,** read the log again after each change, since one reason can hide another. Look also for pods with local
  storage, pods marked `safe-to-evict=false`, and nodes annotated
  `cluster-autoscaler.kubernetes.io/scale-down-disabled=true`. A `kube-system` pod with no budget also blocks the
  removal of its node, but since 1.33 only until it is an hour old, by default. Then wait ten minutes, which is the
  default delay.

questions:
  zero-budget:
    ask: >-
      Both pods of `sessions` are healthy, and its budget has `maxUnavailable` at 0. Would a third replica allow one
      eviction?
    choices:
      - say: Yes, there would be one to spare
        because: That works with a fixed `minAvailable`. With `maxUnavailable`, the number to keep grows with the scale.
      - say: No, it would have to keep all three
        right: true
        because: The budget keeps the desired replicas minus `maxUnavailable`. At 0 that is every pod, at any scale.
  hidden-reason:
    ask: You delete `debug-shell` and change nothing else. Is its node removed?
    choices:
      - say: Yes, after the usual wait
        because: The log gives only the first obstacle on a node. Look at what else runs there.
      - say: No, the group is at its minimum
        because: The group has four nodes and a minimum of two, so its size is no obstacle.
      - say: No, another pod still blocks its removal
        right: true
        because: It also holds an `edge-proxy` pod, and every other node of the group already has one.

variants:
  weekend: [quiet-#, offpeak-#]
  edge-proxy: [ingress-proxy, front-door]
  sessions: [logins, token-store]
  debug-shell: [netshoot, tmp-shell]
