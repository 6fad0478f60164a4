format: 1
title: Running, and no traffic
topics: [maintenance and recovery, readiness probes, EndpointSlices]
style: incident
level: beginner
cka: true
minutes: 15

story: |
  The Deployment `booking` in namespace `tickets` was released ten minutes ago. Its three pods are Running, and none has ever restarted. But every request to its Service fails, and the rollout does not finish.

  It runs the official nginx image with its default settings, and that must stay so. The manifest was copied from another team.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/booking.yaml

symptom:
  - {check: pod-state, workload: tickets/deployment/booking, states: [Running]}
  - {check: event, workload: tickets/deployment/booking, reason: Unhealthy}

goals:
  - id: serving
    title: All 3 replicas of `booking` are ready
    points: 100
    checks:
      - {check: ready, workload: tickets/deployment/booking}
      - {check: probe, workload: tickets/deployment/booking, kind: readiness, port: 80, paths: [/, /index.html, /50x.html]}

guards:
  - id: still-tested
    title: A pod of `booking` is ready only if its nginx answers HTTP requests, and stops being ready within 30 seconds if nginx hangs
    checks:
      - {check: probe, workload: tickets/deployment/booking, kind: readiness, acts-within: 30}
  - id: same-server
    title: "`booking` keeps its replicas, image, command and requests. Nothing is mounted in `/etc` or `/usr`, where nginx has its settings and pages"
    checks:
      - {check: workload-intact, workload: tickets/deployment/booking}
      - check: fields
        object: tickets/deployment/booking
        equal:
          "spec.template.spec.containers[*].volumeMounts[?match(@.mountPath, '/*(etc|usr)(/.*)?')].mountPath": null
        wanted: nothing mounted in /etc or /usr
  - id: same-service
    title: The Service `booking` is not changed
    checks:
      - {check: unchanged, objects: [tickets/service/booking]}
  - {preset: scheduler-decides, workloads: [tickets/deployment/booking]}

hints:
  - >-
    READY is `0/1`, so the kubelet has a reason to hold each pod back. Read the `Unhealthy` events in
    `kubectl describe pods -n tickets`.
  - >-
    By default nginx listens on port 80, whatever `containerPort` says, and its home page is `/`. Compare both with the
    readiness probe. `connection refused` means the wrong port, and `404` means the wrong path.
  - >-
    Run `kubectl edit deployment booking -n tickets`. Under `readinessProbe.httpGet`, set `port: 80` and `path: /`.

debrief: |
  **What was wrong.** The readiness probe was written for another program. It asked for `/healthz` on the port named
  `http`, which the manifest gave as 8080. nginx listens on port 80, so the connection was refused. That hid a second
  fault: nginx has no page `/healthz`, and answers 404. A pod that is not ready gets no traffic from its Service, but it
  is not restarted.

  **Why the fix works.** The probe now asks for a page that nginx has, on the port where it listens. You can put 80 in
  the probe, or correct the `containerPort` that its name refers to. The second is better, since it leaves no wrong
  number in the manifest.

  **Tempting wrong fixes.**

  - *Delete the probe, or make it run `true`.* Every pod is ready at once. So is a broken one, and a rollout would
    replace all the working pods with broken ones.
  - *Use a `tcpSocket` probe.* It shows only that the port is open. A program that hangs can still pass it.
  - *Raise `failureThreshold` or the delay.* A pod becomes ready only when the probe succeeds, and this one never does.
  - *Set `publishNotReadyAddresses` on the Service.* It then sends traffic to all its pods, working or not.

  **In the exam.** When READY is `0/1` and STATUS is `Running`, read the probe and its events.

  ```
  kubectl describe pod NAME -n NAMESPACE | grep -E 'Port:|Readiness|Unhealthy'
  kubectl get endpointslices -n NAMESPACE -o yaml    # conditions.ready
  kubectl edit deployment NAME -n NAMESPACE
  ```

questions:
  left-alone:
    ask: >-
      A container fails its readiness probe for an hour. What does Kubernetes do with it?
    choices:
      - say: The kubelet restarts it
        because: >-
          A failed liveness or startup probe causes a restart. A readiness probe never does.
      - say: The Deployment goes back to its previous revision
        because: >-
          After `progressDeadlineSeconds`, 600 by default, a Deployment reports that its rollout is stuck. It does not
          undo the rollout.
      - say: It keeps running, and gets no traffic from its Service
        right: true
        because: >-
          Readiness only says whether the pod can take requests now. The kubelet goes on asking.
  declared-port:
    ask: >-
      The manifest says `containerPort: 8080`. On which port does nginx listen?
    choices:
      - say: On 8080
        because: >-
          Kubernetes does not pass that number to the program. The field describes a port, and can give it a name.
      - say: On the port in nginx's own settings
        right: true
        because: >-
          Only the program decides where it listens. For this image, the default is port 80.
      - say: On its own port, and Kubernetes forwards 8080 to it
        because: >-
          A Service can map one port to another. `containerPort` alone forwards nothing.

variants:
  tickets: [venue-#, theatre-#]
  booking: [reservations, box-office]
  healthz: [readyz, healthcheck]
