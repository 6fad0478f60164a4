format: 1
title: Not even Pending
topics: [resources and priority, ResourceQuota, LimitRange]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  The Deployment `ingest` was accepted in namespace `team-blue` an hour ago. The workers are empty, and there is no Pending pod to describe: there is no pod at all.

  The namespace's policies belong to the platform team. A load test showed that a replica needs 200m of CPU and 128Mi of memory.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/policies.yaml
  - wait: [{check: fields, object: team-blue/resourcequota/team-share, equal: {status.used.pods: "0"}}]
  - apply: manifests/ingest.yaml

symptom:
  - {check: fields, object: team-blue/deployment/ingest, equal: {status.replicas: null, status.unavailableReplicas: 4}}

goals:
  - id: serving
    title: All 4 replicas of `ingest` are ready in `team-blue`
    points: 100
    checks:
      - {check: ready, workload: team-blue/deployment/ingest}

guards:
  - id: policies-stand
    title: The namespace's policies are not edited or deleted
    checks:
      - {check: unchanged, objects: [team-blue/resourcequota/team-share, team-blue/limitrange/container-sizes]}
  - id: enough
    title: "`ingest` keeps its replicas, image and command, and its pods request at least what the load test showed"
    checks:
      - {check: workload-intact, workload: team-blue/deployment/ingest, may-change: [requests]}
      - {check: requests, workload: team-blue/deployment/ingest, cpu: {at-least: 200m}, memory: {at-least: 128Mi}}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: team-blue/deployment/ingest}
      - {check: kept-off, workload: team-blue/deployment/ingest, nodes: [control-plane]}

# The LimitRange then supplies the very requests that the load test showed.
fair-play: [strip-the-requests]

variants:
  team-blue: [team-#, squad-#]
  ingest: [intake, receiver]
  400m: [350m, 450m]
  team-share: [compute-budget, fair-use]
