format: 1
title: A node goes quiet
topics: [maintenance and recovery, node conditions, taints and eviction]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  `scanner`, in namespace `library`, drives a device that is plugged into one worker. It has stopped, and now has two pods, neither of which works.

  You cannot log in to the machines. Where you would start a kubelet with `systemctl`, use `schedlab restore-node NODE`. This is not the first such hiccup, and they are short: next time the pod should sit it out.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02, labels: {device: flatbed}}

stage:
  - apply: manifests/library.yaml
  - fail: node-02

symptom:
  - {check: pending, workload: library/deployment/scanner}

goals:
  - id: reporting
    title: Every node is Ready, by its own kubelet's word
    points: 30
    checks:
      - {check: nodes-ready}
  - id: serving
    title: "`scanner` is ready"
    points: 30
    checks:
      - {check: ready, workload: library/deployment/scanner}
  - id: patient
    title: When its node is unreachable or not ready, `scanner` is evicted no sooner than after 10 minutes, and no later than after an hour
    points: 40
    checks:
      - {check: ready, workload: library/deployment/scanner}
      - {check: tolerates, workload: library/deployment/scanner, taint: "node.kubernetes.io/unreachable:NoExecute", seconds: {at-least: 600, at-most: 3600}}
      - {check: tolerates, workload: library/deployment/scanner, taint: "node.kubernetes.io/not-ready:NoExecute", seconds: {at-least: 600, at-most: 3600}}

guards:
  - id: with-its-device
    title: A rule holds `scanner` to the node with the device
    checks:
      - {check: confined, workload: library/deployment/scanner, label: device=flatbed}
  - id: same-work
    title: "`scanner` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: library/deployment/scanner}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `device` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [device]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: no-blanket-toleration
    title: Every toleration names the key that it is for
    checks:
      - {check: narrow-tolerations, workload: library/deployment/scanner}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: library/deployment/scanner}
      - {check: kept-off, workload: library/deployment/scanner, nodes: [control-plane]}

variants:
  library: [archive-#, museum-#]
  scanner: [digitiser, page-reader]
  flatbed: [overhead, microfilm]
  node-02: [worker-b, node-12]
