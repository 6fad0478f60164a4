format: 1
title: Who has to make room
topics: [resources and priority, PriorityClasses, preemption]
style: task
level: intermediate
cka: true
minutes: 15

story: |
  The only worker is full, and the Job `settlement`, in namespace `finance`, has to run now. It matters more than `previews`, whose pods may wait until it is done. It matters less than `payments`.

  Say so in a way that the scheduler understands, and let it make the room. You have the Job's manifest, `job.yaml`.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}

stage:
  - apply: manifests/classes.yaml
  - apply: manifests/services.yaml
  - apply: manifests/job.yaml

symptom:
  - {check: pending, workload: finance/job/settlement}

goals:
  - id: ranked
    title: "`settlement` uses a new PriorityClass, `month-end`, that ranks between the other two workloads and is not the cluster's default"
    points: 40
    checks:
      - {check: priority, workload: finance/job/settlement, class-name: month-end, above: finance/deployment/previews, below: finance/deployment/payments}
      - {check: fields, object: priorityclass/month-end, equal: {globalDefault: null}}
  - id: running
    title: Both of its pods run
    points: 60
    checks:
      - {check: ready, workload: finance/job/settlement}

guards:
  - id: never-down
    title: The pod of `payments` is not replaced
    checks:
      - {check: undisturbed, workload: finance/deployment/payments}
  - id: room-by-preemption
    title: You do not scale down, edit or delete `previews`, its pods or the classes that exist
    checks:
      - {check: workload-intact, workload: finance/deployment/previews}
      - {check: not-deleted-by-hand, workload: finance/deployment/previews}
      - {check: unchanged, objects: [finance/deployment/previews, priorityclass/can-wait, priorityclass/business-critical]}
  - id: same-work
    title: "`settlement` keeps its 2 parallel pods, image, command and requests"
    checks:
      - {check: workload-intact, workload: finance/job/settlement}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: finance/job/settlement}
      - {check: kept-off, workload: finance/job/settlement, nodes: [control-plane]}

files: [manifests/job.yaml]

variants:
  finance: [treasury-#, books-#]
  settlement: [reconcile, payroll]
  month-end: [quarter-close, urgent-jobs]
  previews: [demos, sandboxes]
