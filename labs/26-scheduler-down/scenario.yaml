format: 1
title: Nobody is listening
topics: [how pods get a node, kube-scheduler, static pods, Bindings]
style: incident
level: advanced
cka: true
minutes: 20

story: |
  Since someone tidied up on the control plane, no new pod in namespace `tickets` has started, and `describe` shows no event for any of them. The Pod `hotfix` cannot wait for the cure.

  You have the files that were found lying around there, and the manifest folder of that machine's kubelet. In this lab the folder does not show the manifests of the components that still run.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi, manifest-folder: true}
    - {name: node-01}
    - {name: node-02}

stage:
  - stop: scheduler
  - apply: manifests/tickets.yaml

symptom:
  - {check: pod-state, workload: tickets/pod/hotfix, states: [Pending]}
  - {check: pod-state, workload: tickets/deployment/box-office, states: [Pending]}
  - {check: pod-state, workload: tickets/deployment/reports, states: [Pending]}

goals:
  - id: first-aid
    title: A Pod called `hotfix` is ready on `node-02`, placed there by you and not by a scheduler
    points: 30
    checks:
      - {check: ready, workload: tickets/pod/hotfix}
      - {check: runs-on, workload: tickets/pod/hotfix, nodes: [node-02]}
      - {check: bound-by-hand, workload: tickets/pod/hotfix}
  - id: cured
    title: Pods are scheduled again, and both replicas of `box-office` are ready on nodes that the scheduler chose
    points: 40
    checks:
      - {check: ready, workload: tickets/deployment/box-office}
      - {check: scheduler-runs}
      - {check: scheduler-placed, workload: tickets/deployment/box-office}
  - id: straggler
    title: "`reports` is ready too, on a node that the cluster's own scheduler chose"
    points: 30
    checks:
      - {check: ready, workload: tickets/deployment/reports}
      - {check: scheduler-placed, workload: tickets/deployment/reports}

guards:
  - id: same-work
    title: "`hotfix`, `box-office` and `reports` keep their replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: tickets/pod/hotfix}
      - {check: workload-intact, workload: tickets/deployment/box-office}
      - {check: workload-intact, workload: tickets/deployment/reports}

files: [manifests/kube-scheduler.yaml]
simulator-only: It needs the kubelet's manifest folder.

variants:
  tickets: [venue-#, events-#]
  hotfix: [banner, status-page]
  box-office: [seat-map, bookings]
  night-scheduler: [batch-scheduler, custom-scheduler]
  node-02: [worker-b, node-12]
