format: 1
title: The disk stayed behind
topics: [choosing nodes, volumes, zones]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  Last night a change moved `ledger-db`, in namespace `records`, nearer to its clients. It has not started since. Its claim is Bound, and both workers are Ready and empty.

  Its disk holds the only copy of the data. Being near the clients can wait for a planned migration.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, zone: zone-a}
    - {name: node-02, zone: zone-b}

stage:
  - apply: manifests/disk.yaml
  - apply: manifests/claim.yaml
  - wait: [{check: fields, object: records/persistentvolumeclaim/ledger-data, equal: {status.phase: Bound}}]
  - apply: manifests/database.yaml

symptom:
  - {check: pending, workload: records/deployment/ledger-db}

goals:
  - id: serving
    title: "`ledger-db` is ready, with its data"
    points: 100
    checks:
      - {check: ready, workload: records/deployment/ledger-db}

guards:
  - id: same-disk
    title: "`ledger-db` can still write to its claim at `/data`, and neither the claim nor its volume is edited or deleted"
    checks:
      - {check: unchanged, objects: [records/persistentvolumeclaim/ledger-data, persistentvolume/disk-0417]}
      - {check: workload-intact, workload: records/deployment/ledger-db, may-change: [image, requests, replicas]}
  - {preset: same-work, workloads: [records/deployment/ledger-db]}
  - {preset: nodes-as-they-were, labels: [topology.kubernetes.io/zone]}
  - {preset: scheduler-decides, workloads: [records/deployment/ledger-db]}

hints:
  - >-
    The FailedScheduling event gives a different reason for each worker. Two of its reasons mention node affinity. Whose
    affinity is each one about?
  - >-
    Follow the claim `ledger-data` to its volume, and read `Node Affinity` in `kubectl describe pv`. Compare that with
    the pod's nodeSelector. Which of the two is a fact, and which is only a preference?
  - >-
    The disk is in `zone-a` and cannot move. Remove the nodeSelector for `zone-b` from the Deployment's template. The
    scheduler follows the volume without being told.

debrief: |
  **What was wrong.** The nodeSelector of `ledger-db` required `zone-b`. Its claim was bound to a volume whose node
  affinity allows only `zone-a`. A node has to satisfy both, and none could. `Bound` says that a claim has a volume, not
  that a pod can reach it.

  **Why the fix works.** The scheduler applies a bound volume's node affinity to every pod that uses the claim. With the
  selector gone, that alone puts the pod beside its disk. Selecting `zone-a` works too, and so does a preference for
  `zone-b`, because the volume's node affinity overrides it.

  **Tempting wrong fixes.**

  - *Delete the claim.* A new disk would be empty. If the old volume's reclaim policy is `Delete`, the usual one for
    provisioned volumes, the only copy is deleted too.
  - *Use an `emptyDir` instead.* The database starts, with no data.
  - *Mount the claim read-only.* That does not free it from its zone, and the database can no longer write.
  - *Edit the volume's affinity.* In 1.34 it is immutable once set, and a label on the volume does not override it.
  - *Relabel the node.* That gives the scheduler false information, and the disk does not move.

  A real move means copying the data to a new volume in the other zone, from a snapshot or a backup.

  **In the exam.**

  ```
  kubectl describe pod NAME -n NAMESPACE           # Events, Node-Selectors, ClaimName
  kubectl get pvc -n NAMESPACE                     # the VOLUME column
  kubectl describe pv VOLUME                       # Node Affinity, Reclaim Policy
  kubectl get nodes -L topology.kubernetes.io/zone
  ```

questions:
  bound:
    ask: The claim is `Bound`. What does that tell you?
    choices:
      - say: The disk is attached to a node
        because: Attaching and mounting come later, once a pod that uses the claim has been given a node.
      - say: The claim has been paired with one volume
        right: true
        because: That is all that it means. It does not say which nodes can reach the volume.
      - say: Any node can mount the disk, one at a time
        because: "`ReadWriteOnce` limits how many nodes may mount it. Which nodes can is a separate matter."
  next-pod:
    ask: >-
      A pod uses this claim and has no selector or affinity of its own. The only node in the disk's zone is full, and
      the other worker is empty. With nothing to preempt, what happens?
    choices:
      - say: It stays Pending
        right: true
        because: The volume's node affinity is a filter. Free room elsewhere does not help a node that fails it.
      - say: It starts on the empty worker, with a new disk
        because: A bound claim keeps its volume. Kubernetes neither swaps it nor copies it.

variants:
  records: [archive-#, registry-#]
  ledger-db: [orders-db, stock-db]
  ledger-data: [db-data, main-disk]
  zone-a: [east-1, north-1]
  zone-b: [east-2, north-2]
