format: 1
title: The bill for the wrong pool
topics: [node groups, cluster autoscaler, requests, on-call practice]
style: incident
level: advanced
cka: false
minutes: 15

story: |
  The group `eks-highmem` is for the analytics team, who have run nothing this month. It should be at zero. It has three costly nodes, and the bill has been noticed.

  The only recent release is `thumbnailer`, in namespace `photos`: an ordinary service that belongs in `eks-general`. What it uses now is its peak.

  Node groups and the autoscaler are on-call practice, not CKA material.

layout:
  style: eks
  node-groups:
    - name: eks-general
      instance-type: m5.xlarge
      zones: [us-east-1a, us-east-1b]
      min: 2
      max: 5
      size: 2
      machine:
        cpu: 4
        memory: 16Gi
        reserved: {cpu: 80m, memory: 1Gi}
        pods: 58
    - name: eks-highmem
      instance-type: r5.2xlarge
      zones: [us-east-1a, us-east-1b]
      min: 0
      max: 6
      size: 3
      machine:
        cpu: 8
        memory: 64Gi
        reserved: {cpu: 80m, memory: 1Gi}
        pods: 58
        taints: ["dedicated=analytics:NoSchedule"]

stage:
  - apply: manifests/gallery.yaml
  - apply: manifests/photos.yaml

symptom:
  - {check: ready, workload: photos/deployment/thumbnailer}
  - {check: runs-on, workload: photos/deployment/thumbnailer, nodes: [eks.amazonaws.com/nodegroup=eks-highmem]}

goals:
  - id: right-sized
    title: All 3 replicas of `thumbnailer` are ready, and each requests no more than twice the memory that it uses
    points: 30
    checks:
      - {check: ready, workload: photos/deployment/thumbnailer}
      - {check: requests, workload: photos/deployment/thumbnailer, memory: {at-most: 3000Mi}}
  - id: moved
    title: They run in `eks-general`, and are not allowed into `eks-highmem`
    points: 40
    checks:
      - {check: ready, workload: photos/deployment/thumbnailer}
      - {check: runs-on, workload: photos/deployment/thumbnailer, nodes: [eks.amazonaws.com/nodegroup=eks-general]}
      - {check: kept-off, workload: photos/deployment/thumbnailer, nodes: [eks.amazonaws.com/nodegroup=eks-highmem]}
  - id: shrinks
    title: The autoscaler is free to take `eks-highmem` down to zero
    points: 30
    checks:
      - {check: ready, workload: photos/deployment/thumbnailer}
      - {check: would-shrink, group: eks-highmem, to: 0}

guards:
  - id: enough
    title: "`thumbnailer` keeps its replicas, image, command and CPU request, and requests at least the memory that it uses"
    checks:
      - {check: workload-intact, workload: photos/deployment/thumbnailer, may-change: [requests]}
      - {check: requests, workload: photos/deployment/thumbnailer, cpu: {at-least: 1200m}, memory: {at-least: 1500Mi}}
  - id: groups-as-they-were
    title: Both groups keep their minimum and maximum
    checks:
      - {check: node-group, group: eks-general, min: {at-least: 2, at-most: 2}, max: {at-least: 5, at-most: 5}}
      - {check: node-group, group: eks-highmem, min: {at-least: 0, at-most: 0}, max: {at-least: 6, at-most: 6}}
  - id: other-teams
    title: The workloads in `gallery` are unchanged and ready
    checks:
      - {check: others-unchanged, namespaces: [gallery]}
  - id: nothing-by-hand
    title: No Node is made by hand, and the scheduler chooses each pod's node
    checks:
      - {check: no-handmade-nodes}
      - {check: scheduler-placed, workload: photos/deployment/thumbnailer}

hints:
  - >-
    Compare `kubectl top pods -n photos` with what those pods request. Which of the two figures does the autoscaler
    read?
  - >-
    Two things in the template of `thumbnailer` matter. One makes a pod too big for any node of `eks-general`. The other
    lets it tolerate the taint on `eks-highmem`. You must fix both.
  - >-
    In one edit, set the memory request to `2Gi` and remove the toleration for `dedicated=analytics`. Leave the CPU
    request and the groups alone. The autoscaler removes the empty nodes by itself.

debrief: |
  **What was wrong.** Each pod of `thumbnailer` requested 40Gi of memory and used 1500Mi. No node of `eks-general` is
  that large, so growing that group could not help. The pods also tolerated the analytics team's taint, which left
  `eks-highmem` as the one group that could take them, with one pod per node. The same requests then made those nodes
  look too busy to remove.

  **Why the fix works.** A realistic request fits the ordinary nodes. Without the toleration, the taint keeps the pods
  out of the expensive ones. A nodeSelector for `eks-general` does that as well. The rollout empties the nodes, and the
  autoscaler removes them after its waiting time, which is ten minutes by default.

  **Tempting wrong fixes.**

  - *Only lower the request.* The pods are still allowed on the large nodes, and the scheduler prefers nodes with plenty
    of room.
  - *Only remove the toleration.* The new pods fit no group, so they stay Pending and no node is added.
  - *Lower the group's maximum.* The service loses the only nodes that it fits on, and the analytics team loses its
    nodes too.
  - *Request less than it uses.* The node gets overfilled, and pods above their request are the first to be evicted
    when memory runs short.

  **On call,** ask which Pending pods made the group grow. Their `TriggeredScaleUp` events name it, but events last
  only an hour by default. After that, read the autoscaler's log.

questions:
  which-group:
    ask: >-
      A Pending pod requests 40Gi and tolerates the analytics taint. Both groups are below their maximum. What does the
      autoscaler add?
    choices:
      - say: Enough nodes of `eks-general` to add up to that much memory
        because: A pod runs on one node. The memory of several small nodes cannot be combined for it.
      - say: One node of `eks-general`, since the pod will use so little
        because: The autoscaler never reads usage. It tests the pod's request against a new node of each group.
      - say: One node of `eks-highmem`
        right: true
        because: It is the only group whose new node would take the pod, so there is no choice to make.
  half-a-fix:
    ask: You remove the toleration and keep the request. What happens to the new pods?
    choices:
      - say: They stay Pending, and no group grows
        right: true
        because: >-
          One group's nodes are too small and the other's are tainted. The autoscaler says so in a `NotTriggerScaleUp`
          event.
      - say: "`eks-general` grows to its maximum"
        because: The autoscaler adds a node only if the pod would fit on it. One more of the same size would not help.

variants:
  photos: [imaging-#, pictures-#]
  thumbnailer: [resizer, watermarker]
  40Gi: [36Gi, 48Gi]
  eks-highmem: [eks-memory, eks-large-ram]
