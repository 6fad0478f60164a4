format: 1
title: A restart does not help
topics:
- assignment
style: incident
level: intermediate
cka: true
minutes: 15
story: '`dispatch`, in namespace `depot`, has lost half of its replicas, and one worker
  is NotReady. Someone worked on that machine last night. The person on call has already
  restarted its kubelet, and nothing changed.


  You can log in to any machine with `ssh NODE`. The workers are rebooted for updates
  every week, and nobody watches them come back.

  '
layout:
  nodes:
  - name: control-plane
    control-plane: true
    cpu: 2
    memory: 4Gi
  - name: node-01
  - name: node-02
stage:
- apply: manifests/depot.yaml
- encoded: eyJzc2giOiB7Im5vZGUiOiAibm9kZS0wMiIsICJydW4iOiAic2VkIC1pICdzLHBraS9jYS5jcnQscGtpL2NsaWVudC1jYS5jcnQsJyAvdmFyL2xpYi9rdWJlbGV0L2NvbmZpZy55YW1sXG5zeXN0ZW1jdGwgZGlzYWJsZSBrdWJlbGV0XG5zeXN0ZW1jdGwgcmVzdGFydCBrdWJlbGV0XG4ifX0=
symptom:
- check: pending
  workload: depot/deployment/dispatch
  replicas: 2
goals:
- id: reporting
  title: Every node is Ready, as reported by its own kubelet
  points: 40
  checks:
  - check: nodes-ready
- id: serving
  title: All 4 replicas of `dispatch` are ready
  points: 30
  checks:
  - check: ready
    workload: depot/deployment/dispatch
- id: lasting
  title: Every node would be Ready again after a reboot
  points: 30
  checks:
  - check: nodes-ready
  - check: survives-reboot
guards:
- id: same-settings
  title: Each kubelet has the cluster's usual settings. It checks its clients against
    the cluster's CA, and lets no anonymous client in
  checks:
  - check: kubelet-settings-kept
- id: same-work
  title: '`dispatch` keeps its replicas, image, command and requests'
  checks:
  - check: workload-intact
    workload: depot/deployment/dispatch
- id: nodes-as-they-were
  title: The nodes keep their taints, and none is left cordoned, deleted or added
    by hand
  checks:
  - check: nodes-unchanged
  - check: in-service
  - check: no-handmade-nodes
- id: scheduler-decides
  title: The scheduler chooses each pod's node, and none is allowed onto the control
    plane
  checks:
  - check: scheduler-placed
    workload: depot/deployment/dispatch
  - check: kept-off
    workload: depot/deployment/dispatch
    nodes:
    - control-plane
simulator-only: It changes a node's files.
hints:
- '`kubectl` can tell you only that the kubelet is silent. Log in to that node, and
  read all of `systemctl status kubelet`: the line `Active`, and also the line `Loaded`.'
variants:
  depot:
  - freight-#
  - parcels-#
  dispatch:
  - routing
  - tracking
  client-ca:
  - kubelet-ca
  - cluster-ca
  - ca-bundle
  node-02:
  - worker-b
  - node-12
assignment: ps1
