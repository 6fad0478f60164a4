format: 1
title: Back, but how far?
topics: [maintenance and recovery, rollouts, revisions]
style: incident
level: beginner
cka: true
minutes: 10

story: |
  Today's release of `articles`, in namespace `newsroom`, did not go out, and someone has since tried to mend it. Readers have noticed nothing so far.

  The release manager has called it off. Put the Deployment back exactly as it was in the revision that is serving them.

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
  - id: same-work
    title: "`articles` keeps its replicas, image and command"
    checks:
      - {check: workload-intact, workload: newsroom/deployment/articles, may-change: [requests]}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: newsroom/deployment/articles}
      - {check: kept-off, workload: newsroom/deployment/articles, nodes: [control-plane]}

variants:
  newsroom: [gazette-#, magazine-#]
  articles: [stories, headlines]
  256Gi: [128Gi, 512Gi]
  r42: [r42-1, r42-2]
