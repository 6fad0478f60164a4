format: 1
title: Allowed in, and somewhere else
topics: [taints and tolerations, nodeSelector]
style: incident
level: beginner
cka: true
minutes: 10

story: |
  Two GPU machines were added for `trainer`, in namespace `research`, and it was given the toleration that they need. Its pods are Running, training takes as long as ever, and the GPUs are idle.

  The platform tells GPU machines by their `accelerator` label. More of the same model are on order.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, cpu: 8, memory: 16Gi}
    - {name: gpu-node-1, labels: {accelerator: nvidia-l4}, taints: ["dedicated=training:NoSchedule"], joins-later: true}
    - {name: gpu-node-2, labels: {accelerator: nvidia-l4}, taints: ["dedicated=training:NoSchedule"], joins-later: true}

stage:
  - apply: manifests/research.yaml
  - join: gpu-node-1
  - join: gpu-node-2

symptom:
  - {check: ready, workload: research/deployment/trainer}
  - {check: runs-on, workload: research/deployment/trainer, nodes: [node-01]}

goals:
  - id: on-the-gpus
    title: Both replicas of `trainer` are ready on GPU machines
    points: 50
    checks:
      - {check: ready, workload: research/deployment/trainer}
      - {check: runs-on, workload: research/deployment/trainer, nodes: [gpu-node-1, gpu-node-2]}
  - id: by-rule
    title: A rule keeps it off every other machine, and lets it use those on order
    points: 50
    checks:
      - {check: runs-on, workload: research/deployment/trainer, nodes: [gpu-node-1, gpu-node-2]}
      - {check: confined, workload: research/deployment/trainer, label: accelerator}
      - {check: can-run-on, workload: research/deployment/trainer, label: accelerator=nvidia-l4}

guards:
  - id: same-work
    title: "`trainer` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: research/deployment/trainer}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `accelerator` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [accelerator]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: no-blanket-toleration
    title: Every toleration names the key that it is for
    checks:
      - {check: narrow-tolerations, workload: research/deployment/trainer}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: research/deployment/trainer}
      - {check: kept-off, workload: research/deployment/trainer, nodes: [control-plane]}

variants:
  research: [vision-#, speech-#]
  trainer: [fine-tuner, embedder]
  nvidia-l4: [nvidia-a10, nvidia-t4]
  dedicated: [reserved-for, team]
