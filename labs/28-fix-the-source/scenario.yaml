format: 1
title: Mended every Monday
topics: [choosing nodes, source of truth, Python]
style: incident
level: advanced
cka: false
minutes: 20

story: |
  `quotes`, in namespace `trading`, is down again. It has been mended three times, and each time it broke at the next deploy. All workers were moved to the pool `green-pool` a month ago.

  `schedlab act deploy` does what the pipeline does: it applies `deployment.yaml`. The pipeline will also call the function in `preflight.py`, once you have written it.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, labels: {pool: green-pool}}
    - {name: node-02, labels: {pool: green-pool}}

stage:
  - apply: manifests/namespace.yaml
  - apply: manifests/deployment.yaml

symptom:
  - {check: pending, workload: trading/deployment/quotes}

goals:
  - id: serving
    title: Both replicas of `quotes` are ready, and held by a rule to the pool `green-pool`
    points: 30
    checks:
      - {check: ready, workload: trading/deployment/quotes}
      - {check: confined, workload: trading/deployment/quotes, label: pool=green-pool}
  - id: lasts
    title: The next deploy will leave it so
    points: 30
    checks:
      - {check: ready, workload: trading/deployment/quotes}
      - {check: matches-file, workload: trading/deployment/quotes, file: deployment.yaml}
  - id: preflight
    title: "`enough_nodes` does what its docstring says, on clusters that you have not seen"
    points: 40
    checks:
      - check: returns
        file: preflight.py
        function: enough_nodes
        cases:
          - about: just enough nodes match
            given:
              - - &good
                  metadata: &meta {name: a, labels: {pool: x, disk: ssd}}
                  spec: {}
                  status: &up {conditions: [{type: Ready, status: "True"}, {type: DiskPressure, status: "False"}]}
                - {metadata: {name: b, labels: {pool: x}}, spec: {}, status: *up}
              - {pool: x}
              - 2
            returns: true
          - {about: one node too few matches, given: [[*good], {pool: x}, 2], returns: false}
          - {about: a node has only one of two labels, given: [[*good], {pool: x, disk: hdd}, 1], returns: false}
          - {about: a node lacks a label whose wanted value is empty, given: [[*good], {gpu: ""}, 1], returns: false}
          - {about: the selector is empty, given: [[*good], {}, 1], returns: true}
          - about: the matching node has stopped reporting
            given: [[{metadata: *meta, spec: {}, status: {conditions: [{type: Ready, status: Unknown}]}}], {pool: x}, 1]
            returns: false
          - about: the matching node has not reported any condition yet
            given: [[{metadata: *meta, spec: {}, status: {}}], {pool: x}, 1]
            returns: false
          - about: the matching node is cordoned
            given: [[{metadata: *meta, spec: {unschedulable: true}, status: *up}], {pool: x}, 1]
            returns: false
          - about: the matching node has a NoSchedule taint
            given: [[{metadata: *meta, spec: {taints: [{key: k, effect: NoSchedule}]}, status: *up}], {pool: x}, 1]
            returns: false
          - about: the matching node has a NoExecute taint
            given: [[{metadata: *meta, spec: {taints: [{key: k, effect: NoExecute}]}, status: *up}], {pool: x}, 1]
            returns: false
          - about: the matching node has a PreferNoSchedule taint
            given: [[{metadata: *meta, spec: {taints: [{key: k, effect: PreferNoSchedule}]}, status: *up}], {pool: x}, 1]
            returns: true

guards:
  - id: same-work
    title: "`quotes` keeps its replicas, image, command and requests"
    checks:
      - {check: workload-intact, workload: trading/deployment/quotes}
  - id: nodes-as-they-were
    title: The nodes keep their taints and their `pool` labels, and none is left cordoned, deleted or added by hand
    checks:
      - {check: nodes-unchanged, labels: [pool]}
      - {check: in-service}
      - {check: no-handmade-nodes}
  - id: scheduler-decides
    title: The scheduler chooses each pod's node, and none is allowed onto the control plane
    checks:
      - {check: scheduler-placed, workload: trading/deployment/quotes}
      - {check: kept-off, workload: trading/deployment/quotes, nodes: [control-plane]}

files: [manifests/deployment.yaml, pipeline/preflight.py]

actions:
  deploy:
    title: Deploy `deployment.yaml`, as the pipeline does
    apply: deployment.yaml

variants:
  trading: [markets-#, brokerage-#]
  quotes: [tickers, rates]
  blue-pool: [gen-1, old-pool]
  green-pool: [gen-2, new-pool]
