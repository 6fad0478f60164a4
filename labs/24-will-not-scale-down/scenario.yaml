format: 1
title: Four nodes for a trickle
topics: [node groups, cluster autoscaler, PodDisruptionBudgets, on-call practice]
style: incident
level: advanced
cka: false
minutes: 20

story: |
  It is Sunday, and the four nodes of the group `eks-services` are nearly idle. Two would do, and the group's minimum is two, but the autoscaler removes none. Everything on them is in namespace `weekend`.

  `edge-proxy` needs its four replicas, and likes them apart, but they may share a node. `sessions` needs one of its two replicas at all times. Whoever started `debug-shell` has finished with it.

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
    title: No pod in `weekend` is of a sort that the autoscaler never evicts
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
    title: One budget keeps at least one `sessions` pod, and a rule, hard or soft, keeps `edge-proxy` from crowding onto one node
    checks:
      - {check: budget, workload: weekend/deployment/sessions, keeps: 1, allows-eviction: false}
      - {check: spread-rule, workload: weekend/deployment/edge-proxy}
  - id: same-work
    title: "`edge-proxy` and `sessions` keep their replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: weekend/deployment/edge-proxy}
      - {check: workload-intact, workload: weekend/deployment/sessions}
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

variants:
  weekend: [quiet-#, offpeak-#]
  edge-proxy: [ingress-proxy, front-door]
  sessions: [logins, token-store]
  debug-shell: [netshoot, tmp-shell]
