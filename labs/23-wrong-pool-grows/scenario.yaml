format: 1
title: The bill for the wrong pool
topics: [node groups, cluster autoscaler, requests, on-call practice]
style: incident
level: advanced
cka: false
minutes: 15

story: |
  The group `eks-highmem` is for the analytics team, who have run nothing this month. It should be at zero. It has three costly nodes, and the bill has been noticed.

  The only recent release is `thumbnailer`, in namespace `photos`: an ordinary service that belongs in `eks-general`. What it uses now is its peak.

  Node groups and the autoscaler are on-call practice, not CKA material.

layout:
  style: eks
  node-groups:
    - name: eks-general
      instance-type: m5.xlarge
      zones: [us-east-1a, us-east-1b]
      min: 2
      max: 5
      size: 2
      machine:
        cpu: 4
        memory: 16Gi
        reserved: {cpu: 80m, memory: 1Gi}
        pods: 58
    - name: eks-highmem
      instance-type: r5.2xlarge
      zones: [us-east-1a, us-east-1b]
      min: 0
      max: 6
      size: 3
      machine:
        cpu: 8
        memory: 64Gi
        reserved: {cpu: 80m, memory: 1Gi}
        pods: 58
        taints: ["dedicated=analytics:NoSchedule"]

stage:
  - apply: manifests/gallery.yaml
  - apply: manifests/photos.yaml

symptom:
  - {check: ready, workload: photos/deployment/thumbnailer}
  - {check: runs-on, workload: photos/deployment/thumbnailer, nodes: [eks.amazonaws.com/nodegroup=eks-highmem]}

goals:
  - id: right-sized
    title: All 3 replicas of `thumbnailer` are ready, and each requests no more than twice the memory that it uses
    points: 30
    checks:
      - {check: ready, workload: photos/deployment/thumbnailer}
      - {check: requests, workload: photos/deployment/thumbnailer, memory: {at-most: 3000Mi}}
  - id: moved
    title: They run in `eks-general`, and are not allowed into `eks-highmem`
    points: 40
    checks:
      - {check: ready, workload: photos/deployment/thumbnailer}
      - {check: runs-on, workload: photos/deployment/thumbnailer, nodes: [eks.amazonaws.com/nodegroup=eks-general]}
      - {check: kept-off, workload: photos/deployment/thumbnailer, nodes: [eks.amazonaws.com/nodegroup=eks-highmem]}
  - id: shrinks
    title: The autoscaler is free to take `eks-highmem` down to zero
    points: 30
    checks:
      - {check: ready, workload: photos/deployment/thumbnailer}
      - {check: would-shrink, group: eks-highmem, to: 0}

guards:
  - id: enough
    title: "`thumbnailer` keeps its replicas, image, command and CPU request, and requests at least the memory that it uses"
    checks:
      - {check: workload-intact, workload: photos/deployment/thumbnailer, may-change: [requests]}
      - {check: requests, workload: photos/deployment/thumbnailer, cpu: {at-least: 1200m}, memory: {at-least: 1500Mi}}
  - id: groups-as-they-were
    title: Both groups keep their minimum and maximum
    checks:
      - {check: node-group, group: eks-general, min: {at-least: 2, at-most: 2}, max: {at-least: 5, at-most: 5}}
      - {check: node-group, group: eks-highmem, min: {at-least: 0, at-most: 0}, max: {at-least: 6, at-most: 6}}
  - id: other-teams
    title: The workloads in `gallery` keep running, unchanged
    checks:
      - {check: others-unchanged, namespaces: [gallery]}
  - id: nothing-by-hand
    title: No Node is made by hand, and the scheduler chooses each pod's node
    checks:
      - {check: no-handmade-nodes}
      - {check: scheduler-placed, workload: photos/deployment/thumbnailer}

variants:
  photos: [imaging-#, pictures-#]
  thumbnailer: [resizer, watermarker]
  40Gi: [36Gi, 48Gi]
  eks-highmem: [eks-memory, eks-large-ram]
