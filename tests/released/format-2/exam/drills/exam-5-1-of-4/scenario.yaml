format: 1
title: A task at Pennywhistle
topics: [taints and tolerations]
style: task
minutes: 6
story: Create a DaemonSet `log-shipper` in `cards`, with the image `nginx:1.29-alpine`. Each pod requests exactly 20m CPU
  and 96Mi. It collects logs, also on nodes that are reserved.
layout:
  nodes:
  - {name: control-plane, control-plane: true, cpu: '2', memory: 4Gi}
  - name: worker-1
    cpu: '8'
    memory: 32Gi
    labels: {node-pool: main, topology.kubernetes.io/zone: eu-west-1b}
  - name: worker-2
    cpu: '8'
    memory: 32Gi
    labels: {node-pool: main, topology.kubernetes.io/zone: eu-west-1c}
  - name: worker-3
    cpu: '8'
    memory: 32Gi
    labels: {node-pool: main, topology.kubernetes.io/zone: eu-west-1a}
  - name: worker-4
    cpu: '8'
    memory: 32Gi
    labels: {node-pool: inference, topology.kubernetes.io/zone: eu-west-1a}
    taints: ['dedicated=inference:NoExecute']
  - name: worker-5
    cpu: '8'
    memory: 32Gi
    labels: {node-pool: inference, topology.kubernetes.io/zone: eu-west-1b}
    taints: ['dedicated=inference:NoExecute']
stage:
- {apply: manifests/1.yaml}
symptom:
- {check: no-handmade-nodes}
goals:
- id: goal-1
  title: '`log-shipper` is ready, with that image and those requests'
  points: 50
  checks:
  - {check: ready, workload: cards/daemonset/log-shipper, replicas: 1}
  - {check: runs-image, workload: cards/daemonset/log-shipper, image: 'nginx:1.29-alpine'}
  - check: requests
    workload: cards/daemonset/log-shipper
    cpu: {at-least: 20m, at-most: 20m}
    memory: {at-least: 96Mi, at-most: 96Mi}
- id: goal-2
  title: It runs on every worker, and is not allowed onto the control plane
  points: 50
  checks:
  - check: on-every-node
    workload: cards/daemonset/log-shipper
    nodes: [worker-1, worker-2, worker-3, worker-4, worker-5]
  - check: kept-off
    workload: cards/daemonset/log-shipper
    nodes: [control-plane]
guards:
- id: nodes
  title: You change no node
  checks:
  - check: node-state
    nodes: [control-plane]
    taints: ['node-role.kubernetes.io/control-plane:NoSchedule']
  - check: node-state
    nodes: [worker-1]
    labels: {node-pool: main, topology.kubernetes.io/zone: eu-west-1b}
  - check: node-state
    nodes: [worker-2]
    labels: {node-pool: main, topology.kubernetes.io/zone: eu-west-1c}
  - check: node-state
    nodes: [worker-3]
    labels: {node-pool: main, topology.kubernetes.io/zone: eu-west-1a}
  - check: node-state
    nodes: [worker-4]
    labels: {node-pool: inference, topology.kubernetes.io/zone: eu-west-1a}
    taints: ['dedicated=inference:NoExecute']
  - check: node-state
    nodes: [worker-5]
    labels: {node-pool: inference, topology.kubernetes.io/zone: eu-west-1b}
    taints: ['dedicated=inference:NoExecute']
  - {check: no-handmade-nodes}
- id: scheduler-decides
  title: The scheduler chooses each pod's node, and every toleration names a key
  checks:
  - {check: scheduler-placed, workload: cards/daemonset/log-shipper}
  - {check: narrow-tolerations, workload: cards/daemonset/log-shipper}
to-create: [cards/daemonset/log-shipper]
debrief: |
  A DaemonSet skips every node whose taints it does not tolerate. The lab that teaches this: `schedlab start agent-on-every-node`
