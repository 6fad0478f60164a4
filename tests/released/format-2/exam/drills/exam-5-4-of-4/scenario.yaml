format: 1
title: A task at Brambleway Rail
topics: [choosing nodes]
style: task
minutes: 6
story: The Deployment `delay-model` in `revenue` predicts delays. It gets a pool of its own, made of `node-03` and `node-04`.
  Reserve that pool, and move it there.
layout:
  nodes:
  - {name: control-plane, control-plane: true, cpu: '2', memory: 4Gi}
  - name: node-01
    cpu: '8'
    memory: 32Gi
    labels: {brambleway.test/pool: shared, topology.kubernetes.io/zone: zone-a}
  - name: node-02
    cpu: '8'
    memory: 32Gi
    labels: {brambleway.test/pool: shared, topology.kubernetes.io/zone: zone-b}
  - name: node-03
    cpu: '8'
    memory: 32Gi
    labels: {topology.kubernetes.io/zone: zone-a}
  - name: node-04
    cpu: '8'
    memory: 32Gi
    labels: {topology.kubernetes.io/zone: zone-b}
stage:
- {apply: manifests/1.yaml}
- {apply: manifests/2.yaml}
symptom:
- {check: no-handmade-nodes}
goals:
- id: goal-1
  title: The new pool has the label `brambleway.test/pool=accel` and only the taint `dedicated=accel:NoSchedule`, and is in
    service
  points: 50
  checks:
  - check: node-state
    nodes: [node-03, node-04]
    labels: {brambleway.test/pool: accel}
    taints: ['dedicated=accel:NoSchedule']
- id: goal-2
  title: '`delay-model` runs on `brambleway.test/pool=accel`, tolerates its taint, and can run nowhere else'
  points: 50
  checks:
  - {check: ready, workload: revenue/deployment/delay-model, replicas: 2}
  - check: runs-on
    workload: revenue/deployment/delay-model
    nodes: [brambleway.test/pool=accel]
  - {check: confined, workload: revenue/deployment/delay-model, label: brambleway.test/pool=accel}
  - {check: tolerates, workload: revenue/deployment/delay-model, taint: 'dedicated=accel:NoSchedule'}
guards:
- id: nodes
  title: You change no other node
  checks:
  - check: node-state
    nodes: [control-plane]
    taints: ['node-role.kubernetes.io/control-plane:NoSchedule']
  - check: node-state
    nodes: [node-01]
    labels: {brambleway.test/pool: shared, topology.kubernetes.io/zone: zone-a}
  - check: node-state
    nodes: [node-02]
    labels: {brambleway.test/pool: shared, topology.kubernetes.io/zone: zone-b}
  - {check: no-handmade-nodes}
- id: scheduler-decides
  title: The scheduler chooses each pod's node, and every toleration names a key
  checks:
  - {check: scheduler-placed, workload: revenue/deployment/delay-model}
  - {check: narrow-tolerations, workload: revenue/deployment/delay-model}
- id: delay-model
  title: '`delay-model` keeps its image and command, and has no fewer replicas or smaller requests'
  checks:
  - {check: workload-intact, workload: revenue/deployment/delay-model}
debrief: |
  A label lets pods ask for the nodes, and a taint keeps the others out. The lab that teaches this: `schedlab start label-a-pool`
