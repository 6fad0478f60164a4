format: 1
title: Healthy pods, and no answer
topics: [maintenance and recovery, Services, EndpointSlices]
style: incident
level: beginner
cka: true
minutes: 15

story: |
  Since last night's release, every request to port 80 of the Service `catalog` in namespace `library` is refused. The Deployment `catalog` reports three ready pods, and its release is to stay.

  The Deployment `preview`, in the same namespace, runs an unfinished version for the editors. It belongs to another team, and no reader may ever reach it.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/library.yaml

symptom:
  - {check: ready, workload: library/deployment/catalog}
  - {check: ready, workload: library/deployment/preview}

goals:
  - id: endpoints
    title: The Service `catalog` selects all 3 ready pods of the Deployment `catalog`, and any that replace them. It sends traffic to nothing else, and would select no other application that is added later
    points: 50
    checks:
      - {check: serves, workload: library/deployment/catalog, service: catalog}
  - id: answered
    title: A request to TCP port 80 of the Service reaches the server in those pods
    points: 50
    checks:
      - {check: serves, workload: library/deployment/catalog, service: catalog, port: 80, listens-on: 8080}

guards:
  - id: same-server
    title: The Deployment `catalog` keeps its replicas, image, command and requests. Nothing is mounted in `/etc`, where its server has its settings
    checks:
      - {check: workload-intact, workload: library/deployment/catalog}
      - check: fields
        object: library/deployment/catalog
        equal:
          "spec.template.spec.containers[*].volumeMounts[?match(@.mountPath, '/*etc(/.*)?')].mountPath": null
        wanted: nothing mounted in /etc
  - id: other-team
    title: "`preview` is not changed, and keeps running"
    checks:
      - {check: unchanged, objects: [library/deployment/preview]}
      - {check: ready, workload: library/deployment/preview}
  - id: same-reach
    title: The Service `catalog` stays a ClusterIP Service with no external address. It serves clients on every node, and uses only pods that are ready
    checks:
      - check: fields
        object: library/service/catalog
        equal:
          spec.type: ClusterIP
          spec.externalIPs: null
          spec.internalTrafficPolicy: Cluster
          spec.publishNotReadyAddresses: null

hints:
  - >-
    A Service does not know about Deployments. Compare `Selector` in `kubectl describe service catalog -n library` with
    `kubectl get pods -n library --show-labels`.
  - >-
    A pod must have every label of the selector, and the selector must still leave out the `preview` pod. Once there are
    endpoints, compare the port after each address with the port that the pods' readiness probe asks.
  - >-
    Run `kubectl edit service catalog -n library`. In `selector`, set `track: stable`. Under `ports`, keep `port: 80`
    and set `targetPort: 8080`.

debrief: |
  **What was wrong.** The release changed two things in the pods, and neither in the Service. The pods now have the label
  `track=stable`, while the selector asked for `track=live`. So the Service had no endpoints. That hid a second fault:
  the new image listens on port 8080, and the Service's `targetPort` was 80. Kubernetes reports neither as an error.

  **Why the fix works.** The selector and the labels agree again. You can change either, but changing the pod template
  replaces every pod, and changing the Service replaces none. `targetPort` now leads to the port where the server
  listens. If you give it the port's name, `http`, the Service will follow the next change of that number.

  **Tempting wrong fixes.**

  - *Remove `track` from the selector.* The Service then selects the `preview` pod too, and about one connection in four
    goes to it.
  - *Select only `track=stable`.* It works today, but the next application with that label would get requests too.
  - *Put the label on the running pods.* It works until they are replaced, since new pods get the template's labels.
  - *Write the EndpointSlice yourself.* A new pod has a new address, and nothing corrects your list.
  - *Change `containerPort` to 80.* That field only describes a port. The server still listens on 8080.
  - *Change the Service's `port` to 8080.* The clients still call port 80.

  **In the exam.** Check the selector first, then whether the endpoints are ready, and then the ports.

  ```
  kubectl describe service NAME -n NAMESPACE    # Selector, TargetPort, Endpoints
  kubectl get pods -n NAMESPACE --show-labels
  kubectl get pods -n NAMESPACE -l KEY=VALUE,KEY=VALUE    # try a selector before you use it
  kubectl edit service NAME -n NAMESPACE
  ```

questions:
  which-pods:
    ask: >-
      A Service's selector has two labels. Which pods in its namespace does it select?
    choices:
      - say: The pods of the Deployment that has the Service's name
        because: >-
          The same name is only a habit. A Service never looks at a Deployment.
      - say: Each pod that has at least one of the two labels
        because: >-
          Each label of a selector is one more condition. More labels select fewer pods.
      - say: Each pod that has both labels, whatever other labels it has
        right: true
        because: >-
          All the conditions must hold, and it does not matter who owns the pod.
  wrong-port:
    ask: >-
      A Service selects three ready pods, but its `targetPort` is a number on which nothing listens. What does its
      EndpointSlice show?
    choices:
      - say: No endpoints
        because: >-
          The controller never connects to a pod. It copies the number from the Service.
      - say: Three endpoints that are not ready
        because: >-
          An endpoint is ready when its pod is ready. The readiness probe has a port of its own.
      - say: Three ready endpoints, with that port
        right: true
        because: >-
          Everything looks healthy, and each connection is refused by the pod.

variants:
  library: [archive-#, bookshop-#]
  catalog: [titles, shelf]
  preview: [drafts, sandbox]
  stable: [current, released]
