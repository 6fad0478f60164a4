format: 1
title: Two run, two wait
topics: [choosing nodes, nodeSelector, labels]
style: incident
level: beginner
cka: true
minutes: 10

story: |
  `timeseries`, in namespace `metrics-store`, was scaled from two replicas to four this morning. The old two run as they have for months. The new two, from the very same template, do not start.

  The running pods hold an hour of samples in memory, so they must not be restarted. The hardware inventory lists one machine with an NVMe disk: `node-02`.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {disk: hdd}}
    - {name: node-02, labels: {disk: nvme}}

stage:
  - apply: manifests/store.yaml
  - patch: manifests/tidy-up.yaml
  - patch: manifests/scale-up.yaml

symptom:
  - {check: pending, workload: metrics-store/deployment/timeseries, replicas: 2}

goals:
  - id: serving
    title: All 4 replicas of `timeseries` are ready, on the machine with the NVMe disk
    points: 100
    checks:
      - {check: ready, workload: metrics-store/deployment/timeseries}
      - {check: runs-on, workload: metrics-store/deployment/timeseries, nodes: [node-02]}

guards:
  - id: left-running
    title: The two pods that run now are not replaced or restarted
    checks:
      - {check: undisturbed, workload: metrics-store/deployment/timeseries}
      - {check: not-restarted, workload: metrics-store/deployment/timeseries}
  - {preset: same-work, workloads: [metrics-store/deployment/timeseries]}
  - id: true-labels
    title: "`node-01` keeps its `disk` label"
    checks:
      - {check: nodes-unchanged, nodes: [node-01], labels: [disk], taints: false}
  - {preset: scheduler-decides, workloads: [metrics-store/deployment/timeseries]}

hints:
  - >-
    All four pods come from one template, so the difference is in when they were placed. What does the event of a
    waiting pod say about the workers?
  - >-
    Compare the pods' nodeSelector with `kubectl get nodes -L disk`. Would the two running pods be allowed onto their
    node today?
  - >-
    `node-02` has lost its `disk` label. Put it back with `kubectl label node`, using the value in the nodeSelector. Do
    not touch the template: a change there replaces the running pods.

debrief: |
  **What was wrong.** `node-02` lost its label `disk=nvme` after the first two pods had started. The scheduler tests a
  nodeSelector when it places a pod, and does not look again. So the old pods kept running, and the fault stayed hidden
  until somebody wanted a new one.

  **Why the fix works.** The template was right and the node was wrong. When a node's labels change, the scheduler
  retries the pods that were waiting for such a change. The same two Pending pods are bound, and the running ones are
  untouched.

  **Tempting wrong fixes.**

  - *Drop or change the selector.* Any change to the template starts a rollout, which replaces the pods and loses their
    samples.
  - *Restart the Deployment, or delete the pods.* The replacements have the same selector, so they wait too. The restart
    gets stuck, and a running pod that you delete is lost.
  - *Relabel `node-01`.* The label would be false, and the new pods would get a spinning disk.
  - *Scale back to two.* That hides the fault until the next pod is needed.

  **On a real cluster,** find out what removed the label, or it may be removed again. Do not leave it for later: a
  kubelet that restarts tests its pods' selectors again, and can reject pods that were running.

  **In the exam.**

  ```
  kubectl get pod NAME -n NAMESPACE -o jsonpath='{.spec.nodeSelector}'
  kubectl get nodes --show-labels
  kubectl label node NODE KEY=VALUE    # --overwrite if the key is there
  ```

questions:
  label-goes:
    ask: >-
      A pod is running. Its node loses the label that the pod's nodeSelector asks for. What happens to the pod?
    choices:
      - say: It keeps running
        right: true
        because: >-
          The selector was tested when the pod was placed and admitted. Removing a label evicts nothing.
      - say: It is evicted after five minutes
        because: >-
          That is the default for a node that is not ready or unreachable. It works through taints, not labels.
      - say: It goes back to Pending, to be placed again
        because: >-
          A pod is bound once. It never returns to the scheduler.
  retry:
    ask: >-
      Suppose a node is changed so that it matches the selector. What must you do about the two Pending pods?
    choices:
      - say: Delete them, so that new ones are made
        because: >-
          It would work, but there is no need. The scheduler has not given up on them.
      - say: Restart the Deployment
        because: >-
          That replaces every pod, including those that hold the samples.
      - say: Nothing
        right: true
        because: >-
          They are still in the scheduler's queue, and a change to a node's labels makes the scheduler try again.

variants:
  metrics-store: [telemetry, tsdb]
  timeseries: [sample-store, collector]
  node-02: [worker-#, storage-#]
  nvme: [fast, flash]
