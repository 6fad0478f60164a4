format: 1
title: The drain that will not finish
topics: [maintenance and recovery, drain, PodDisruptionBudgets]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  `node-01` needs a kernel patch tonight. A colleague began to drain it, watched the command repeat itself for ten minutes, and went home.

  Empty the node without an outage of `sessions`, in namespace `portal`. That service works with any number of replicas, and what `frontend` keeps on disk is only a cache. Then have the machine patched with `schedlab act patch-kernel`, and put it back to work.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02, joins-later: true}

stage:
  - apply: manifests/portal.yaml
  - join: node-02
  - patch: manifests/cordon.yaml

symptom:
  - {check: runs-on, workload: portal/deployment/sessions, nodes: [node-01]}

goals:
  - id: patched
    title: "`node-01` has been patched, which needs it drained"
    points: 50
    checks:
      - {check: played, action: patch-kernel}
  - id: back-at-work
    title: Afterwards it takes pods again, and `sessions` and `frontend` are ready
    points: 25
    checks:
      - {check: played, action: patch-kernel}
      - {check: in-service}
      - {check: nodes-unchanged}
      - {check: ready, workload: portal/deployment/sessions}
      - {check: ready, workload: portal/deployment/frontend}
  - id: next-time
    title: The next drain will not be blocked in the same way
    points: 25
    checks:
      - {check: budget, workload: portal/deployment/sessions, keeps: 1}
      - {check: ready, workload: portal/deployment/sessions}

guards:
  - id: budget-honoured
    title: The budget of `sessions` is not edited or deleted, and not bypassed by deleting its pods or scaling it to zero
    checks:
      - {check: unchanged, objects: [portal/poddisruptionbudget/sessions]}
      - {check: not-deleted-by-hand, workload: portal/deployment/sessions}
  - id: same-work
    title: "`sessions` and `frontend` keep their replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: portal/deployment/sessions}
      - {check: workload-intact, workload: portal/deployment/frontend}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: portal/deployment/sessions}
      - {check: scheduler-placed, workload: portal/deployment/frontend}
      - {check: kept-off, workload: portal/deployment/sessions, nodes: [control-plane]}
      - {check: kept-off, workload: portal/deployment/frontend, nodes: [control-plane]}

actions:
  patch-kernel:
    title: Patch the kernel of `node-01`
    when:
      - {check: drained, nodes: [node-01]}
      - {check: ready, workload: portal/deployment/sessions}

variants:
  portal: [members-#, accounts-#]
  sessions: [logins, token-store]
  frontend: [pages, site]
  node-01: [worker-a, node-11]
