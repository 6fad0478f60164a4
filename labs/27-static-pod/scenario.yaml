format: 1
title: A pod that needs no control plane
topics: [how pods get a node, static pods, kubelet]
style: task
level: intermediate
cka: true
minutes: 10

story: |
  `node-02` stands in a remote site, is cordoned, and often loses its link to the control plane. It needs a pod that its kubelet starts and keeps running by itself.

  Call it `heartbeat`, in namespace `edge-site`, with one container of the image `nginx:1.29-alpine`.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02, manifest-folder: true}

stage:
  - apply: manifests/site.yaml
  - patch: manifests/cordon.yaml

symptom:
  - {check: nodes-ready}

goals:
  - id: static
    title: The static pod `heartbeat` runs on `node-02`, and `kubectl` lists it in `edge-site`
    points: 70
    checks:
      - {check: ready, workload: edge-site/pod/heartbeat-node-02}
      - {check: static-pod, workload: edge-site/pod/heartbeat-node-02}
      - {check: runs-image, workload: edge-site/pod/heartbeat-node-02, image: "nginx:1.29-alpine"}
  - id: sized
    title: It requests exactly 50m of CPU and 64Mi of memory
    points: 30
    checks:
      - {check: static-pod, workload: edge-site/pod/heartbeat-node-02}
      - {check: requests, workload: edge-site/pod/heartbeat-node-02, cpu: {at-least: 50m, at-most: 50m}, memory: {at-least: 64Mi, at-most: 64Mi}}

guards:
  - id: still-cordoned
    title: "`node-02` stays cordoned"
    checks:
      - {check: fields, object: node/node-02, equal: {spec.unschedulable: true}}

to-create: [edge-site/pod/heartbeat-node-02]
simulator-only: It needs the kubelet's manifest folder.

variants:
  edge-site: [remote-#, branch-#]
  50m: [40m, 75m]
  64Mi: [48Mi, 96Mi]
