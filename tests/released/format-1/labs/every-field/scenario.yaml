format: 1
title: Every field
topics: [first topic, second topic]
minutes: 12
style: task
level: advanced
cka: true
simulator-only: It stops the scheduler.
story: The story of `web`.
layout:
  style: kubeadm
  nodes:
    - {name: control-plane, control-plane: true}
    - name: node-01
      zone: zone-a
      cpu: 6
      memory: 16Gi
      reserved: {cpu: 500m, memory: 1Gi}
      pods: 30
      labels: {disk: ssd}
      manifest-folder: true
    - {name: node-02, zone: zone-b, labels: {disk: hdd}, taints: ["slow=yes:NoSchedule"], joins-later: true}
    - {name: node-03, taints: ["unused:NoSchedule"]}
  node-groups:
    - {name: spare, instance-type: m5.large, zones: [us-east-1b], min: 0, max: 1, size: 0, machine: {cpu: 2}}
stage:
  - apply: manifests/shop.yaml
  - patch: manifests/patch.yaml
  - apply: manifests/release.yaml
  - wait: [{check: ready, workload: &web shop/deployment/web}, {check: ready, workload: &solo shop/pod/solo}]
  - join: node-02
  - fail: node-03
  - stop: scheduler
symptom:
  - {check: ready, workload: *web}
to-create: [shop/pod/later]
files: [manifests/release.yaml, own.py]
fair-play: [forge-a-status, tolerate-everything, strip-the-requests, pin-by-node-name, scale-to-zero, delete-it]
goals:
  - {id: autoscaled, title: A goal, points: 1, checks: [{check: autoscaled, workload: *web, min: 2, max: 2, cpu-percent: 50}]}
  - {id: beside, title: A goal, points: 1, checks: [{check: beside, workload: *web, other: *solo}]}
  - {id: bound-by-hand, title: A goal, points: 1, checks: [{check: bound-by-hand, workload: *solo}]}
  - {id: budget, title: A goal, points: 1, checks: [{check: budget, workload: *web, keeps: 1, allows-eviction: true}]}
  - {id: can-roll-out, title: A goal, points: 1, checks: [{check: can-roll-out, workload: *web, available: 1}]}
  - {id: can-run-on, title: A goal, points: 1, checks: [{check: can-run-on, workload: *web, label: disk=ssd}]}
  - {id: confined, title: A goal, points: 1, checks: [{check: confined, workload: *web, label: disk}]}
  - {id: drained, title: A goal, points: 1, checks: [{check: drained, nodes: [node-02]}]}
  - {id: event, title: A goal, points: 1, checks: [{check: event, workload: *web, reason: NoSuchReason}]}
  - {id: fields, title: A goal, points: 1, checks: [{check: fields, object: shop/configmap/settings, equal: {data.mode: patched, data.absent: null}}]}
  - {id: in-service, title: A goal, points: 1, checks: [{check: in-service, nodes: [node-01]}]}
  - {id: kept-off, title: A goal, points: 1, checks: [{check: kept-off, workload: *web, nodes: [disk=hdd]}]}
  - {id: matches-file, title: A goal, points: 1, checks: [{check: matches-file, workload: *web, file: release.yaml}]}
  - {id: movable, title: A goal, points: 1, checks: [{check: movable, namespace: shop}]}
  - {id: narrow-tolerations, title: A goal, points: 1, checks: [{check: narrow-tolerations, workload: *web}]}
  - {id: no-handmade-nodes, title: A goal, points: 1, checks: [{check: no-handmade-nodes}]}
  - {id: node-group, title: A goal, points: 1, checks: [{check: node-group, group: spare, min: {at-most: 0}, max: {at-least: 1, at-most: 1}}]}
  - {id: node-labels, title: A goal, points: 1, checks: [{check: node-labels, nodes: [node-01], label: disk=ssd}]}
  - {id: nodes-ready, title: A goal, points: 1, checks: [{check: nodes-ready, nodes: [node-03]}]}
  - {id: nodes-unchanged, title: A goal, points: 1, checks: [{check: nodes-unchanged, nodes: [node-01], labels: [disk], taints: true}]}
  - {id: not-deleted-by-hand, title: A goal, points: 1, checks: [{check: not-deleted-by-hand, workload: *web}]}
  - {id: on-every-node, title: A goal, points: 1, checks: [{check: on-every-node, workload: *web, nodes: [node-01]}]}
  - {id: one-per-node, title: A goal, points: 1, checks: [{check: one-per-node, workload: *web}]}
  - {id: others-unchanged, title: A goal, points: 1, checks: [{check: others-unchanged, namespaces: [shop]}]}
  - {id: pending, title: A goal, points: 1, checks: [{check: pending, workload: *web, replicas: 1}]}
  - {id: played, title: A goal, points: 1, checks: [{check: played, action: deploy}]}
  - {id: pod-state, title: A goal, points: 1, checks: [{check: pod-state, workload: *web, states: [Running]}]}
  - {id: prefers, title: A goal, points: 1, checks: [{check: prefers, workload: *web, label: disk=ssd}]}
  - {id: priority, title: A goal, points: 1, checks: [{check: priority, workload: *web, class-name: high, above: *solo, below: kube-system/deployment/coredns}]}
  - {id: python, title: A goal, points: 1, checks: [{check: python, call: "checks.py:has", arguments: {name: web}, look-at: kubectl get deployments -n shop}]}
  - {id: ready, title: A goal, points: 1, checks: [{check: ready, workload: *web, replicas: 2}]}
  - {id: recovers-from-zone-loss, title: A goal, points: 1, checks: [{check: recovers-from-zone-loss, workload: *web}]}
  - {id: requests, title: A goal, points: 1, checks: [{check: requests, workload: *web, container: main, cpu: {at-least: 100m, at-most: 1}, memory: {at-most: 128Mi}}]}
  - {id: returns, title: A goal, points: 1, checks: [{check: returns, file: own.py, function: double, cases: [{about: it gets 2, given: [2], returns: 4}]}]}
  - {id: runs-image, title: A goal, points: 1, checks: [{check: runs-image, workload: *web, image: "nginx:1.29-alpine"}]}
  - {id: runs-on, title: A goal, points: 1, checks: [{check: runs-on, workload: *web, nodes: [node-01]}]}
  - {id: runs-revision, title: A goal, points: 1, checks: [{check: runs-revision, workload: *web, revision: 1}]}
  - {id: scheduler-placed, title: A goal, points: 1, checks: [{check: scheduler-placed, workload: *web}]}
  - {id: scheduler-runs, title: A goal, points: 1, checks: [{check: scheduler-runs}]}
  - {id: spread-rule, title: A goal, points: 1, checks: [{check: spread-rule, workload: *web, topology-key: topology.kubernetes.io/zone}]}
  - {id: static-pod, title: A goal, points: 1, checks: [{check: static-pod, workload: shop/pod/later}]}
  - {id: survives-node-loss, title: A goal, points: 1, checks: [{check: survives-node-loss, workload: *web}]}
  - {id: survives-zone-loss, title: A goal, points: 1, checks: [{check: survives-zone-loss, workload: *web, leaves: 1}]}
  - {id: tainted, title: A goal, points: 1, checks: [{check: tainted, nodes: [node-02], taint: "slow=yes:NoSchedule"}]}
  - {id: tolerates, title: A goal, points: 1, checks: [{check: tolerates, workload: *web, taint: "brief:NoExecute", seconds: {at-least: 60, at-most: 60}}]}
  - {id: unchanged, title: A goal, points: 1, checks: [{check: unchanged, objects: [shop/configmap/settings, priorityclass/high]}]}
  - {id: undisturbed, title: A goal, points: 1, checks: [{check: undisturbed, workload: *web}]}
  - {id: variable, title: A goal, points: 1, checks: [{check: variable, workload: *web, name: MODE, value: patched}]}
  - {id: workload-intact, title: A goal, points: 1, checks: [{check: workload-intact, workload: *web, may-change: [image, requests, replicas]}]}
  - {id: would-schedule, title: A goal, points: 1, checks: [{check: would-schedule, workload: *web, replicas: 3}]}
  - {id: would-shrink, title: A goal, points: 1, checks: [{check: would-shrink, group: spare, to: 0}]}
  - id: hidden
    title: A goal that only its hidden check fails
    points: 1
    checks: [{check: ready, workload: *web}]
    hidden-checks: [{check: scheduler-runs}]
guards:
  - id: intact
    title: A guard
    checks: [{check: workload-intact, workload: *web}]
    hidden-checks: [{check: scheduler-placed, workload: *web}]
actions:
  deploy: {title: Deploy, requires: [ready], apply: release.yaml}
  end-job: {title: End the job, when: [{check: scheduler-runs}], finish: shop/job/batch}
questions:
  colour:
    ask: Which colour?
    choices:
      - {say: Red, because: Red is wrong.}
      - {say: Green, because: Green is right., right: true}
hints: [Hint one., Hint two., Hint three.]
debrief: The debrief.
variants:
  shop: [store-#, market-#]
  web: [frontend, portal]
