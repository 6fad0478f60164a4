format: 1
title: A pod with nowhere to go
topics:
- choosing nodes
- nodeSelector
style: incident
level: beginner
cka: true
minutes: 10
story: '`web`, in namespace `shop`, has not started since its last release. It needs
  a fast disk, and the nodes'' `disk` label tells which have one.

  '
layout:
  nodes:
  - name: control-plane
    control-plane: true
  - name: node-01
    labels:
      disk: ssd
  - name: node-02
    labels:
      disk: hdd
stage:
- apply: manifests/shop.yaml
symptom:
- check: pending
  workload: shop/deployment/web
goals:
- id: serving
  title: Both replicas of `web` are ready
  points: 60
  checks:
  - check: ready
    workload: shop/deployment/web
- id: by-rule
  title: A rule holds it to nodes with a fast disk
  points: 40
  checks:
  - check: ready
    workload: shop/deployment/web
  - check: confined
    workload: shop/deployment/web
    label: disk=ssd
guards:
- id: same-service
  title: '`web` keeps its replicas, image, command and requests, and the scheduler
    chooses its nodes'
  checks:
  - check: workload-intact
    workload: shop/deployment/web
  - check: scheduler-placed
    workload: shop/deployment/web
- id: true-labels
  title: The nodes keep their `disk` labels
  checks:
  - check: nodes-unchanged
    labels:
    - disk
hints:
- Read the events of a waiting pod.
variants:
  shop:
  - store-#
  - market-#
  web:
  - frontend
  - portal
assignment: ps1
