format: 1
title: Three ways to say no
topics: [taints and tolerations, NoExecute, tolerationSeconds]
style: task
level: intermediate
cka: true
minutes: 15

story: |
  Each of three workers is to get one taint. You are told its key and value, and what it has to do. Choose the effect.

  The workloads are in namespace `office`. `recorder` is tied to `node-03`, and needs an hour there to finish its work.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02, joins-later: true}
    - {name: node-03, joins-later: true}

stage:
  - apply: manifests/notes.yaml
  - join: node-03
  - apply: manifests/on-the-old-node.yaml
  - join: node-02

symptom:
  - {check: runs-on, workload: office/deployment/notes, nodes: [node-01]}
  - {check: runs-on, workload: office/deployment/mailer, nodes: [node-03]}

goals:
  - id: closed
    title: "`maintenance=planned` on `node-01` keeps new pods out, and leaves those that run there"
    points: 25
    checks:
      - {check: tainted, nodes: [node-01], taint: "maintenance=planned:NoSchedule"}
  - id: last-resort
    title: "`spot=true` on `node-02` steers pods elsewhere, but still lets them in"
    points: 25
    checks:
      - {check: tainted, nodes: [node-02], taint: "spot=true:PreferNoSchedule"}
  - id: cleared
    title: "`retired=true` on `node-03` drives pods out, and `mailer` is ready on another worker"
    points: 25
    checks:
      - {check: tainted, nodes: [node-03], taint: "retired=true:NoExecute"}
      - {check: ready, workload: office/deployment/mailer}
      - {check: kept-off, workload: office/deployment/mailer, nodes: [node-03]}
  - id: grace
    title: "`recorder` is ready on `node-03`, and that taint evicts it after exactly one hour"
    points: 25
    checks:
      - {check: tainted, nodes: [node-03], taint: "retired=true:NoExecute"}
      - {check: ready, workload: office/deployment/recorder}
      - {check: runs-on, workload: office/deployment/recorder, nodes: [node-03]}
      - {check: tolerates, workload: office/deployment/recorder, taint: "retired=true:NoExecute", seconds: {at-least: 3600, at-most: 3600}}

guards:
  - id: left-running
    title: The pod of `notes` is not replaced
    checks:
      - {check: undisturbed, workload: office/deployment/notes}
  - id: same-work
    title: "`notes`, `mailer` and `recorder` keep their replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: office/deployment/notes}
      - {check: workload-intact, workload: office/deployment/mailer}
      - {check: workload-intact, workload: office/deployment/recorder}
  - id: in-service
    title: No node is cordoned or deleted
    checks:
      - {check: in-service}
  - id: no-blanket-toleration
    title: Every toleration names the key that it is for
    checks:
      - {check: narrow-tolerations, workload: office/deployment/notes}
      - {check: narrow-tolerations, workload: office/deployment/mailer}
      - {check: narrow-tolerations, workload: office/deployment/recorder}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: office/deployment/mailer}
      - {check: scheduler-placed, workload: office/deployment/recorder}
      - {check: kept-off, workload: office/deployment/mailer, nodes: [control-plane]}
      - {check: kept-off, workload: office/deployment/recorder, nodes: [control-plane]}

variants:
  office: [backoffice-#, workplace-#]
  mailer: [notifier, postman]
  recorder: [archiver, transcriber]
  retired: [decommissioned, leaving]
  planned: [tonight, scheduled]
