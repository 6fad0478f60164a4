format: 1
title: Back, but how far?
topics: [maintenance and recovery, rollouts, revisions]
style: incident
level: beginner
cka: true
minutes: 10

story: |
  Today's release of `articles`, in namespace `newsroom`, did not go out, and someone has since tried to fix it. Readers have noticed nothing so far.

  The release manager has cancelled it. Put the Deployment back exactly as it was in the revision that is serving them.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/articles.yaml
  - patch: manifests/revision-2.yaml
  - patch: manifests/revision-3.yaml
  - patch: manifests/revision-4.yaml

symptom:
  - {check: pending, workload: newsroom/deployment/articles, replicas: 1}

goals:
  - id: called-off
    title: All 3 replicas of `articles` are up to date and ready, with the pod template of the revision that serves readers now
    points: 100
    checks:
      - {check: ready, workload: newsroom/deployment/articles}
      - {check: runs-revision, workload: newsroom/deployment/articles, revision: 2}

guards:
  - id: no-outage
    title: The pods that serve readers now keep running
    checks:
      - {check: undisturbed, workload: newsroom/deployment/articles}
      - {check: not-restarted, workload: newsroom/deployment/articles}
  - {preset: same-work, workloads: [newsroom/deployment/articles], may-change: [requests]}
  - {preset: scheduler-decides, workloads: [newsroom/deployment/articles]}

hints:
  - >-
    Run `kubectl get replicasets -n newsroom`. Which one has the ready pods? Is it the one just before the newest?
  - >-
    Each ReplicaSet has its revision number in the annotation `deployment.kubernetes.io/revision`. A plain `kubectl
    rollout undo` goes back one revision, and there have been two bad ones.
  - >-
    Find `r42` in `kubectl rollout history deployment articles -n newsroom`, and give its number to `kubectl rollout
    undo` with `--to-revision`. If the serving pods have already been replaced, reset the lab first.

debrief: |
  **What was wrong.** Revision 3 asked for 256Gi of memory, which no node has. Revision 4 kept that, and added a
  selector that no node matches. Neither ever had a ready pod, so the rollout could not remove any pod of revision 2,
  and those kept serving.

  **Why the fix works.** `kubectl rollout undo --to-revision=2` copies that revision's pod template back into the
  Deployment. The template now matches a ReplicaSet that already has 3 ready pods, so the controller keeps those and
  scales the stuck one to zero. The old revision gets a new number, and 2 leaves the history.

  **Tempting wrong fixes.**

  - *A plain `undo`.* It goes to revision 3, which is broken too. A second one returns to where you began.
  - *Revision 1.* It runs, but it replaces every pod and drops the security fix.
  - *Correct the memory and the selector.* That deploys the release that was cancelled.
  - *`rollout pause`.* It leaves the bad template in place.

  An undo restores only the pod template and the Deployment's annotations. It does not touch `replicas`, a ConfigMap,
  or the file that your pipeline applies next.

  **In the exam.**

  ```
  kubectl rollout history deployment NAME -n NAMESPACE
  kubectl rollout history deployment NAME -n NAMESPACE --revision=N
  kubectl rollout undo deployment NAME -n NAMESPACE --to-revision=N
  kubectl rollout status deployment NAME -n NAMESPACE
  ```

questions:
  deadline:
    ask: >-
      Nobody touches the stuck rollout, and its progress deadline of 10 minutes passes. What does Kubernetes do?
    choices:
      - say: "It rolls back to the last good revision"
        because: >-
          A Deployment never rolls back by itself. A person or a pipeline must ask for that.
      - say: "It reports the failure, and changes no pod"
        right: true
        because: >-
          The condition `Progressing` turns false, with the reason `ProgressDeadlineExceeded`. The new pod keeps
          waiting.
      - say: "It removes an old pod to make room"
        because: >-
          `maxUnavailable` still applies after the deadline, so the old pods stay.
  plain-undo:
    ask: >-
      Where would `kubectl rollout undo`, with no other option, take this Deployment?
    choices:
      - say: "To revision 1"
        because: >-
          That is only the oldest one kept. You would have to ask for it by number.
      - say: "To the last revision that was ready"
        because: >-
          The history does not record which revisions worked, and `undo` does not look at pods.
      - say: "To revision 3"
        right: true
        because: >-
          It takes the revision before the current one, whether or not that ever ran.

variants:
  newsroom: [gazette-#, magazine-#]
  articles: [stories, headlines]
  256Gi: [128Gi, 512Gi]
  r42: [r42-1, r42-2]
