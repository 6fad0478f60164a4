format: 1
title: Six replicas, one power cut
topics: [spreading replicas, topology spread, zones]
style: incident
level: advanced
cka: true
minutes: 20

story: |
  `accounts`, in namespace `banking`, has six replicas and a rule that spreads them. The cluster has three zones. Even so, a power cut in one data centre took the whole service down.

  It needs three replicas to get by, and all six for the morning's peak. A zone can stay dark for days, with its Nodes still listed.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, zone: zone-a}
    - {name: node-02, zone: zone-a}
    - {name: node-03, zone: zone-b, joins-later: true}
    - {name: node-04, zone: zone-c, joins-later: true}

stage:
  - apply: manifests/banking.yaml
  - join: node-03
  - join: node-04

symptom:
  - {check: ready, workload: banking/deployment/accounts}
  - {check: runs-on, workload: banking/deployment/accounts, nodes: [node-01, node-02]}

goals:
  - id: gets-by
    title: All 6 replicas are up to date and ready, and losing any one zone would leave at least 3
    points: 40
    checks:
      - {check: ready, workload: banking/deployment/accounts}
      - {check: survives-zone-loss, workload: banking/deployment/accounts, leaves: 3}
  - id: by-rule
    title: A rule about zones, hard or soft, spreads them whenever they are replaced
    points: 30
    checks:
      - {check: survives-zone-loss, workload: banking/deployment/accounts, leaves: 3}
      - {check: spread-rule, workload: banking/deployment/accounts, topology-key: topology.kubernetes.io/zone}
  - id: recovers
    title: While any one zone is dark, the pods that it held can be replaced in the others
    points: 30
    checks:
      - {check: survives-zone-loss, workload: banking/deployment/accounts, leaves: 3}
      - {check: recovers-from-zone-loss, workload: banking/deployment/accounts}

guards:
  - id: same-work
    title: "`accounts` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: banking/deployment/accounts}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `topology.kubernetes.io/zone` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [topology.kubernetes.io/zone]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: no-blanket-toleration
    title: Every toleration names the key that it is for
    checks:
      - {check: narrow-tolerations, workload: banking/deployment/accounts}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: banking/deployment/accounts}
      - {check: kept-off, workload: banking/deployment/accounts, nodes: [control-plane]}

variants:
  banking: [ledger-#, treasury-#]
  accounts: [balances, transfers]
  zone-a: [east-1, north-1]
  zone-b: [east-2, north-2]
  zone-c: [east-3, north-3]
  250m: [200m, 300m]
