format: 1
title: How a pod gets its node
topics: [how pods get a node, filters and scores, events]
style: tour
level: beginner
cka: true
minutes: 15

story: |
  Nothing here is an emergency. Namespace `tour` has two Deployments: `warm-up` runs, and `big-eater` waits. Last week's maintenance on the workers is over.

  Start a pod of your own and follow it to its node. Then find out what stands between `big-eater` and the one machine that is large enough for it.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, cpu: 2, memory: 4Gi}
    - {name: node-02}
    - {name: node-03, cpu: 8, memory: 16Gi}

stage:
  - patch: manifests/maintenance.yaml
  - apply: manifests/tour.yaml

symptom:
  - {check: pending, workload: tour/deployment/big-eater}
  - {check: event, workload: tour/deployment/big-eater, reason: FailedScheduling}

goals:
  - id: own-pod
    title: A Pod called `hello`, with the image `nginx:1.29-alpine`, runs in `tour` on a node that the scheduler chose
    points: 40
    checks:
      - {check: ready, workload: tour/pod/hello}
      - {check: runs-image, workload: tour/pod/hello, image: "nginx:1.29-alpine"}
      - {check: scheduler-placed, workload: tour/pod/hello}
      - {check: event, workload: tour/pod/hello, reason: Scheduled}
  - id: seated
    title: The pod of `big-eater` is ready
    points: 60
    checks:
      - {check: ready, workload: tour/deployment/big-eater}

guards:
  - id: same-work
    title: "`big-eater` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: tour/deployment/big-eater}
  - id: scheduler-decides
    title: The scheduler chooses the node of `big-eater`, and no Node is added by hand
    checks:
      - {check: scheduler-placed, workload: tour/deployment/big-eater}
      - {check: no-handmade-nodes}
  - id: no-blanket-toleration
    title: Every toleration names the key that it is for
    checks:
      - {check: narrow-tolerations, workload: tour/deployment/big-eater}

to-create: [tour/pod/hello]

variants:
  tour: [intro-#, sandbox-#]
  hello: [greeter, first-pod]
  big-eater: [cruncher, heavy-lifter]
  node-03: [worker-c, node-13]
