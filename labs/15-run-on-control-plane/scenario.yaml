format: 1
title: A pod for the control plane
topics: [taints and tolerations, control plane, nodeSelector]
style: task
level: beginner
cka: true
minutes: 10

story: |
  The security team needs a Pod called `cert-watcher` in namespace `operations`, with the image `nginx:1.29-alpine`. It is useful only on a control plane node. The same manifest will go to other clusters, whose nodes have other names.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/operations.yaml

symptom:
  - {check: nodes-ready}

goals:
  - id: running
    title: "`cert-watcher` is ready on the control plane, where the scheduler put it"
    points: 50
    checks:
      - {check: ready, workload: operations/pod/cert-watcher}
      - {check: runs-image, workload: operations/pod/cert-watcher, image: "nginx:1.29-alpine"}
      - {check: runs-on, workload: operations/pod/cert-watcher, nodes: [control-plane]}
      - {check: scheduler-placed, workload: operations/pod/cert-watcher}
  - id: by-rule
    title: A rule holds it to nodes with the control plane's role, whatever their names, and each of its tolerations names a key
    points: 50
    checks:
      - {check: ready, workload: operations/pod/cert-watcher}
      - {check: scheduler-placed, workload: operations/pod/cert-watcher}
      - {check: confined, workload: operations/pod/cert-watcher, label: node-role.kubernetes.io/control-plane}
      - {check: can-run-on, workload: operations/pod/cert-watcher, label: node-role.kubernetes.io/control-plane}
      - {check: narrow-tolerations, workload: operations/pod/cert-watcher}

guards:
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `node-role.kubernetes.io/control-plane` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [node-role.kubernetes.io/control-plane]}
      - {check: in-service}
      - {check: no-handmade-nodes}

to-create: [operations/pod/cert-watcher]

variants:
  operations: [security-#, platform-#]
  cert-watcher: [audit-reader, etcd-probe]
