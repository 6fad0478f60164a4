format: 1
title: The logs that never arrived
topics: [taints and tolerations, DaemonSets]
style: incident
level: intermediate
cka: true
minutes: 10

story: |
  An audit found logs from only one of this cluster's four machines. The DaemonSet `log-agent`, in namespace `observability`, reports that all is well: as many pods are ready as it desires.

  Other teams add pools every month, with taints of their own choosing, and do not tell you.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: gpu-node-1, taints: ["sku=gpu:NoSchedule"]}
    - {name: node-03, taints: ["tenant=bank:NoExecute"]}

stage:
  - apply: manifests/agent.yaml

symptom:
  - {check: ready, workload: observability/daemonset/log-agent}
  - {check: runs-on, workload: observability/daemonset/log-agent, nodes: [node-01]}

goals:
  - id: everywhere
    title: A `log-agent` pod runs on every node, the control plane included
    points: 60
    checks:
      - {check: on-every-node, workload: observability/daemonset/log-agent}
  - id: future-pools
    title: It will also run, and stay, on any Linux node that is added, whatever its taints
    points: 40
    checks:
      - {check: on-every-node, workload: observability/daemonset/log-agent}
      - {check: tolerates, workload: observability/daemonset/log-agent, taint: "some-new-pool=true:NoSchedule"}
      - {check: tolerates, workload: observability/daemonset/log-agent, taint: "some-new-pool=true:NoExecute"}
      - {check: can-run-on, workload: observability/daemonset/log-agent, label: kubernetes.io/os=linux}

guards:
  - id: same-work
    title: "`log-agent` keeps its image, command and requests"
    checks:
      - {check: workload-intact, workload: observability/daemonset/log-agent}
  - id: nodes-as-they-were
    title: The nodes keep their taints, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged}
      - {check: in-service}
      - {check: no-handmade-nodes}

fair-play: [tolerate-everything]

variants:
  observability: [logging-#, telemetry-#]
  log-agent: [log-forwarder, node-logger]
  bank: [clinic, insurer]
  sku: [hardware, machine-class]
