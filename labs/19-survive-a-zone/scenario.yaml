format: 1
title: Six replicas, one power cut
topics: [spreading replicas, topology spread, zones]
style: incident
level: advanced
cka: true
minutes: 20

story: |
  `accounts`, in namespace `banking`, has six replicas and a constraint that spreads them. The cluster has three zones. Even so, a power cut in one data centre took the whole service down.

  It needs three ready replicas at all times, even while you fix this, and all six for the morning's peak. A zone can stay down for days, with its Nodes still listed.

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
    title: A placement constraint, hard or soft, that selects only these pods spreads them over zones whenever they are replaced
    points: 30
    checks:
      - {check: survives-zone-loss, workload: banking/deployment/accounts, leaves: 3}
      - {check: spread-rule, workload: banking/deployment/accounts, topology-key: topology.kubernetes.io/zone}
  - id: recovers
    title: While any one zone is down, the pods that it held can be replaced in the others
    points: 30
    checks:
      - {check: survives-zone-loss, workload: banking/deployment/accounts, leaves: 3}
      - {check: recovers-from-zone-loss, workload: banking/deployment/accounts}

guards:
  - id: no-outage
    title: You never take `accounts` below 3 ready pods
    checks:
      - {check: stays-ready, workload: banking/deployment/accounts, at-least: 3}
  - {preset: same-work, workloads: [banking/deployment/accounts]}
  - {preset: nodes-as-they-were, labels: [topology.kubernetes.io/zone]}
  - {preset: no-blanket-toleration, workloads: [banking/deployment/accounts]}
  - {preset: scheduler-decides, workloads: [banking/deployment/accounts]}

hints:
  - >-
    Compare `kubectl get pods -n banking -o wide` with `kubectl get nodes -L topology.kubernetes.io/zone`. Then read the
    `topologyKey` of the spread constraint. What does it spread the pods over?
  - >-
    You need a topology spread constraint over `topology.kubernetes.io/zone`. If it is hard, think about a failed zone:
    its Nodes are still listed, and it holds no pods. What does that do to the skew?
  - >-
    Spread over `topology.kubernetes.io/zone` with `maxSkew: 1`, a selector for `app=accounts` and
    `matchLabelKeys: [pod-template-hash]`. Use `DoNotSchedule` with `nodeTaintsPolicy: Honor`, or else `ScheduleAnyway`
    in place of the constraint over hosts.

debrief: |
  **What was wrong.** The constraint spread `accounts` over hosts, and both hosts were in `zone-a`. The other zones
  joined later, and the scheduler never moves a running pod.

  **Why the fix works.** A constraint over the zone label counts pods by zone, and changing the template replaces them
  all. `matchLabelKeys: [pod-template-hash]` leaves the old revision out of the count, so the result is still even after
  the old pods are removed.

  A hard constraint also needs `nodeTaintsPolicy: Honor`. Unreachable nodes are tainted, so the failed zone is not
  counted. `ScheduleAnyway` never blocks a replacement, but it is only one score among several. With either, nothing
  moves back when the zone returns. For that you need a `rollout restart`.

  **Tempting wrong fixes.**

  - *`DoNotSchedule` alone.* The failed zone counts as zero, so the others already have too many pods compared with it.
    The replacements stay Pending.
  - *Required anti-affinity by zone.* It allows one pod per zone, and there are six pods.
  - *Only restart.* The pods may be spread well today, but none of their constraints mentions zones.
  - *Relabel a node.* The machine is still in the same building.

  **In the exam.** No flag writes a constraint, so copy one from the docs into `spec.template.spec`.

  ```
  kubectl get nodes -L topology.kubernetes.io/zone
  kubectl explain pod.spec.topologySpreadConstraints
  kubectl edit deployment NAME -n NAMESPACE
  ```

questions:
  old-pods-count:
    ask: >-
      Six old pods are in `zone-a`. You add a hard zone constraint with `maxSkew: 1` that selects `app=accounts`. If all
      six new pods are placed before any old one leaves, how do the three zones end up?
    choices:
      - say: 2, 2 and 2
        because: The selector matches the old pods too, so `zone-a` looks full while the new ones are placed.
      - say: 6, 0 and 0
        because: A new pod does not inherit an old pod's node. Each is scheduled separately, under the new constraint.
      - say: 0, 3 and 3
        right: true
        because: >-
          The old pods count, so every new one goes elsewhere. Then the old ones leave, and nothing checks the skew
          again.
  dark-zone:
    ask: >-
      Each zone has two pods, under `maxSkew: 1` and `DoNotSchedule`. One zone fails and its pods are evicted. Where do
      their replacements go?
    choices:
      - say: Nowhere, they stay Pending
        right: true
        because: >-
          The failed zone still counts, now with zero pods. A third pod in another zone would make the skew three.
      - say: One to each working zone
        because: >-
          Only if the failed zone is left out of the count. By default it is counted for as long as its Nodes are
          listed.
      - say: Back to the failed zone
        because: Its nodes are tainted as unreachable, and the scheduler will not put these pods there.

variants:
  banking: [ledger-#, treasury-#]
  accounts: [balances, transfers]
  zone-a: [east-1, north-1]
  zone-b: [east-2, north-2]
  zone-c: [east-3, north-3]
  250m: [200m, 300m]
