format: 1
title: A cache next to each server
topics: [spreading replicas, pod affinity, namespaces]
style: task
level: advanced
cka: true
minutes: 15

story: |
  Each replica of `web`, in namespace `storefront`, should have a replica of `page-cache` on the same node. The cache belongs to another team, and lives in namespace `caching`. Today every request to it crosses the network.

  A node's `tier` label names its pool. `web` changes pools now and then, without notice.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01, zone: zone-a, labels: {tier: front}, joins-later: true}
    - {name: node-02, zone: zone-a, labels: {tier: front}, joins-later: true}
    - {name: node-03, zone: zone-a, labels: {tier: back}}

stage:
  - apply: manifests/cache.yaml
  - join: node-01
  - join: node-02
  - apply: manifests/web.yaml

symptom:
  - {check: runs-on, workload: caching/deployment/page-cache, nodes: [node-03]}
  - {check: ready, workload: storefront/deployment/web}

goals:
  - id: beside
    title: Both replicas of `page-cache` are ready, and a hard constraint lets them start only on a node that runs a `web` pod of `storefront`, in any pool
    points: 60
    checks:
      - {check: ready, workload: caching/deployment/page-cache}
      - {check: beside, workload: caching/deployment/page-cache, other: storefront/deployment/web}
      - {check: can-run-on, workload: caching/deployment/page-cache, label: tier}
  - id: one-each
    title: A hard constraint that selects only `page-cache` pods keeps two of them from sharing a node
    points: 40
    checks:
      - {check: ready, workload: caching/deployment/page-cache}
      - {check: one-per-node, workload: caching/deployment/page-cache}

guards:
  - id: neighbour-untouched
    title: "`web` is unchanged and ready, and its pods are not replaced"
    checks:
      - {check: others-unchanged, namespaces: [storefront]}
      - {check: undisturbed, workload: storefront/deployment/web}
  - {preset: same-work, workloads: [caching/deployment/page-cache]}
  - {preset: nodes-as-they-were, labels: [tier]}
  - {preset: scheduler-decides, workloads: [caching/deployment/page-cache]}

hints:
  - >-
    A selector for node labels describes where `web` is today. You need a constraint that refers to pods:
    `kubectl explain pod.spec.affinity.podAffinity`. A second constraint must keep the caches apart.
  - >-
    Each term needs a `labelSelector` for the other pods, and a `topologyKey` whose value is different on every node. By
    default, a term looks only in the namespace of the pod that has the term.
  - >-
    In the template of `page-cache`, add a required `podAffinity` term for `app: web` with `namespaces: [storefront]`,
    and a required `podAntiAffinity` term for `app: page-cache`. Give both `topologyKey: kubernetes.io/hostname`, and
    add no nodeSelector.

debrief: |
  **What was asked.** One `page-cache` pod beside each `web` pod, wherever those may be.

  **Why the fix works.** A required pod affinity allows only nodes that run a matching pod.
  `topologyKey: kubernetes.io/hostname` makes "together" mean one node. The term must name `storefront`, with
  `namespaces` or a `namespaceSelector`, since by default it searches only `caching`. A required anti-affinity to its
  own label then stops both replicas from choosing the same node.

  Both terms apply only at scheduling. When `web` moves, the running caches stay where they are until they are replaced.
  If two containers must always be together, put them in one pod.

  **Tempting wrong fixes.**

  - *Copy the `tier=front` selector.* It matches today's placement. Even together with a correct affinity, it leaves new
    caches Pending once `web` changes pools.
  - *Leave out the namespace.* No pod matches, and the new pods stay Pending.
  - *Search every namespace, or select any `app`.* It works today. Later, a cache may follow a test copy of `web`, or
    another application.
  - *Use the zone as the key.* All the workers share a zone, so any of them matches.
  - *Affinity alone.* Both caches may run beside the same server.

  **In the exam.** Copy the example from "Assigning Pods to Nodes". Required pod affinity is a plain list of terms,
  with no `nodeSelectorTerms`.

  ```
  kubectl get pods -n OTHER_NAMESPACE -o wide --show-labels
  kubectl explain pod.spec.affinity.podAffinity --recursive
  kubectl edit deployment NAME -n NAMESPACE
  ```

questions:
  zone-key:
    ask: >-
      A pod requires affinity to the `web` pods, with `topologyKey: topology.kubernetes.io/zone`. Which workers may it
      use?
    choices:
      - say: "All three"
        right: true
        because: >-
          The key says what counts as together. All three workers have the same zone label, and that zone holds a
          `web` pod.
      - say: "Only the two that run `web`"
        because: >-
          That needs a key whose value is different on each node, such as `kubernetes.io/hostname`.
      - say: "Only `node-03`"
        because: >-
          Affinity never excludes the place where the matching pods are. Anti-affinity does, and with this key it would
          exclude all three.
  which-namespace:
    ask: >-
      A pod in `caching` requires affinity to `app=web` by host name. The term says nothing about namespaces. What
      happens?
    choices:
      - say: "It starts beside a `web` pod"
        because: >-
          A term with neither `namespaces` nor `namespaceSelector` searches only the pod's own namespace.
      - say: "It stays Pending"
        right: true
        because: >-
          It looks for `app=web` in `caching`, and finds none. The pods in `storefront` do not count.
      - say: "It starts anywhere, as nothing matches"
        because: >-
          That exception is only for a pod that matches its own term, so that the first of a group can start.

variants:
  caching: [accelerators-#, edge-cache-#]
  page-cache: [hot-cache, fragment-store]
  storefront: [boutique, market]
  web: [portal, shopfront]
