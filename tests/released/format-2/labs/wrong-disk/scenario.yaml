# yaml-language-server: $schema=scenario.schema.json
format: 1
title: A pod with nowhere to go
topics: [choosing nodes, nodeSelector]
style: incident
level: beginner
cka: true
minutes: 10

# Give the symptom and the constraints, and never the cause.
story: |
  `web`, in namespace `shop`, has not started since its last release. It needs a fast disk, and the nodes' `disk` label tells which have one.

layout:
  nodes:
    - {name: control-plane, control-plane: true}
    - {name: node-01, labels: {disk: ssd}}
    - {name: node-02, labels: {disk: hdd}}

stage:
  - apply: manifests/shop.yaml

# The lab starts once these hold.
symptom:
  - {check: pending, workload: &web shop/deployment/web}

goals:
  - id: serving
    title: Both replicas of `web` are ready
    points: 60
    checks:
      - {check: ready, workload: *web}
  - id: by-rule
    title: A placement constraint limits it to nodes with a fast disk
    points: 40
    checks:
      - {check: ready, workload: *web}
      - {check: confined, workload: *web, label: disk=ssd}

# A preset is a common guard, and brings its own id and title. The last guard here is written out in full.
guards:
  - {preset: same-work, workloads: [*web]}
  - {preset: scheduler-decides, workloads: [*web]}
  - id: true-labels
    title: The nodes keep their `disk` labels
    checks:
      - {check: nodes-unchanged, labels: [disk]}

hints:
  - Read the events of a waiting pod.
  - Compare its nodeSelector with `kubectl get nodes -L disk`.
  - Label values are case-sensitive. Select `disk=ssd` in the pod template.

debrief: |
  The selector asked for `disk=SSD`, and label values are case-sensitive, so no node matched.

questions:
  letter-case:
    ask: Does a selector for `zone=East` match a node labelled `zone=east`?
    choices:
      - {say: "Yes", because: Kubernetes compares label values exactly.}
      - {say: "No", right: true, because: Keys and values are compared exactly.}

# Other seeds swap these words everywhere. A closing # adds a tag, so that no two students share a lab.
variants:
  shop: [store-#, market-#]
  web: [frontend, portal]
