format: 1
title: A pod with nowhere to go
topics:
- assignment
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
  title: A placement constraint limits it to nodes with a fast disk
  points: 40
  checks:
  - check: ready
    workload: shop/deployment/web
  - check: confined
    workload: shop/deployment/web
    label: disk=ssd
  - encoded: eyJjaGVjayI6ICJyZXF1ZXN0cyIsICJ3b3JrbG9hZCI6ICJzaG9wL2RlcGxveW1lbnQvd2ViIiwgImNwdSI6IHsiYXQtbW9zdCI6ICI5MDBtIn19
guards:
- id: same-work
  title: '`web` keeps its replicas, image, command and requests'
  checks:
  - check: workload-intact
    workload: shop/deployment/web
- id: scheduler-decides
  title: The scheduler chooses each pod's node, and none is allowed onto the control
    plane
  checks:
  - check: scheduler-placed
    workload: shop/deployment/web
  - check: kept-off
    workload: shop/deployment/web
    nodes:
    - control-plane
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
