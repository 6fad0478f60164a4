format: 1
title: One disk, two nodes
topics: [maintenance and recovery, volumes, rollouts, pod affinity]
style: incident
level: intermediate
cka: true
minutes: 15
simulator-only: On kind the disk is a plain folder, which is never attached to a node.

story: |
  An hour ago the Deployment `wiki` in namespace `handbook` was changed to release `r42`. Its new pod has a node, but has not started, and readers still get `r41`. Some earlier releases went through, and others stopped like this one.

  The claim `wiki-data` holds the only copy of the pages. The wiki may be down for a minute during a release. It is also safe for two of its pods to use the same files.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, zone: zone-a}
    - {name: node-02, zone: zone-a}

# The cordons decide which node each pod gets.
stage:
  - cordon: node-02
  - apply: manifests/disk.yaml
  - wait: [{check: fields, object: handbook/job/first-import, equal: {status.succeeded: 1}}]
  - apply: manifests/wiki.yaml
  - wait: [{check: ready, workload: handbook/deployment/wiki}]
  - uncordon: node-02
  - cordon: node-01
  - patch: manifests/release.yaml
  - uncordon: node-01

symptom:
  - {check: fields, object: handbook/deployment/wiki, equal: {status.replicas: 2, status.readyReplicas: 1}}

goals:
  - id: released
    title: "`wiki` is ready with its pages, and each of its pods has `r42` in the variable `RELEASE`"
    points: 50
    checks:
      - {check: ready, workload: handbook/deployment/wiki}
      - {check: has-variable, workload: handbook/deployment/wiki, name: RELEASE, equal: r42}
      - check: has-file
        workload: handbook/deployment/wiki
        path: /usr/share/nginx/html/index.html
        contains: The spare key is in the blue box.
  - id: next-release
    title: The next rollout of `wiki` would finish by itself, whichever node the scheduler prefers
    points: 50
    checks:
      - check: python
        call: checks.py:needs_one_node
        arguments: {namespace: handbook, deployment: wiki}
        look-at: kubectl describe deployment wiki -n handbook
      - {check: ready, workload: handbook/deployment/wiki}

guards:
  - id: same-disk
    title: "`wiki` can still write to its claim at the same path. The claim is not edited or deleted, and its volume stays, with the same access modes"
    checks:
      - {check: unchanged, objects: [handbook/persistentvolumeclaim/wiki-data]}
      - check: python
        call: checks.py:same_volume
        arguments: {namespace: handbook, claim: wiki-data}
        look-at: kubectl get pv
      - {check: workload-intact, workload: handbook/deployment/wiki, may-change: [image, requests, replicas]}
  - id: either-node
    title: "`wiki` is not tied to one worker: its selectors and tolerations still allow every node in `zone-a`"
    checks:
      - {check: can-run-on, workload: handbook/deployment/wiki, label: topology.kubernetes.io/zone=zone-a}
  - {preset: same-work, workloads: [handbook/deployment/wiki]}
  - {preset: nodes-as-they-were, labels: [topology.kubernetes.io/zone, kubernetes.io/hostname]}
  - {preset: scheduler-decides, workloads: [handbook/deployment/wiki]}

hints:
  - >-
    The scheduler has done its part. Read the events of the pod that does not start, and compare NODE for the two pods
    in `kubectl get pods -n handbook -o wide`.
  - >-
    A `ReadWriteOnce` disk is attached to one node at a time. The new pod waits for the disk, and the rolling update
    keeps the old pod until the new one is ready. Either the old pod must go first, or both must be on one node.
  - >-
    Set `spec.strategy.type` of the Deployment to `Recreate`, and remove `rollingUpdate` in the same edit. The stuck
    rollout then goes on by itself.

debrief: |
  **What was wrong.** `ReadWriteOnce` means one node at a time. With one replica, the default rolling update starts the
  new pod first, and removes the old one only when the new one is ready. The scheduler checks that a node is in the
  disk's zone, but not where the disk is attached. So the new pod on `node-02` waited for the disk, and the old pod on
  `node-01` waited for the new pod. A release went through only when both pods happened to get the same node.

  **Why the fix works.** `Recreate` removes the old pod first, so the disk is free to move. The cost is a short outage
  at each release. A rolling update with `maxUnavailable: 1` also finishes, at the same cost.

  Required pod affinity to the wiki's own pods, with the topology key `kubernetes.io/hostname`, puts the new pod beside
  the old one, with no outage. The node must have room for both, and the program must be able to share its files. Most
  databases cannot. When no such pod exists, the scheduler lets the first one go to any node. The stuck pod has the same
  labels and can attract the new pod too, so first remove it with `kubectl rollout undo`.

  **Tempting wrong fixes.**

  - *Delete the old pod, or scale to 0 and back.* This release may finish, and the next one can stop again.
  - *Roll back.* The stuck pod is gone, and so is the release.
  - *Select `node-01` by its name, or cordon `node-02`.* The wiki then cannot move when `node-01` fails.
  - *Use pod affinity by zone, or only a preference.* Both still allow the other node.
  - *Write `ReadWriteMany` into the volume.* That changes a description, and not what the disk can do.
  - *Use a new claim or an `emptyDir`.* The pod starts, without the pages. If you delete the old claim, the reclaim policy
    `Delete` also deletes the only copy.

  **In the exam.** For a pod in `ContainerCreating`, read its events. The API server refuses `Recreate` while
  `rollingUpdate` is still there.

  ```
  kubectl get pods -n NAMESPACE -o wide     # NODE
  kubectl describe pod NAME -n NAMESPACE    # FailedAttachVolume
  kubectl get pvc -n NAMESPACE              # ACCESS MODES
  kubectl patch deployment NAME -n NAMESPACE -p '{"spec": {"strategy": {"type": "Recreate", "rollingUpdate": null}}}'
  ```

questions:
  once:
    ask: A running pod uses a `ReadWriteOnce` disk. Which other pods can use the same claim at the same time?
    choices:
      - say: None
        because: That is `ReadWriteOncePod`. `ReadWriteOnce` counts nodes, and not pods.
      - say: Pods on the same node
        right: true
        because: The disk is attached to a node, and any number of pods there can mount it.
      - say: Pods in the same zone
        because: Any node in the zone can have the disk, but only one of them at a time.
  deadline:
    ask: Nobody does anything, and the Deployment's progress deadline of 10 minutes passes. What happens?
    choices:
      - say: The Deployment rolls back
        because: A Deployment never rolls back by itself.
      - say: The scheduler moves the new pod to the disk
        because: A pod never changes its node, and the scheduler does not look at it again.
      - say: The Deployment reports the failure, and both pods stay
        right: true
        because: Its condition `Progressing` becomes false, with the reason `ProgressDeadlineExceeded`. Nothing else changes.

variants:
  handbook: [intranet-#, manuals-#]
  wiki-data: [page-store, content]
  r42: [r43, r45]
  zone-a: [east-1, north-1]
  blue: [green, red]
