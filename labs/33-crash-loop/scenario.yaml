format: 1
title: It starts, and stops again
topics: [maintenance and recovery, CrashLoopBackOff, logs, emptyDir]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  The Deployment `handbook` in namespace `helpdesk` serves the company's help pages with nginx. It has just moved to this cluster, with a new manifest. Both of its pods got a node at once, but neither has served a page, and their restart counts keep growing.

  The security team approved the manifest. Its rules below still apply after your fix.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/handbook.yaml

symptom:
  - {check: pod-state, workload: helpdesk/deployment/handbook, states: [CrashLoopBackOff]}

goals:
  - id: serving
    title: Both replicas of `handbook` are ready
    points: 100
    checks:
      - {check: ready, workload: helpdesk/deployment/handbook}

guards:
  - id: still-hardened
    title: Every container of `handbook` has a read-only root filesystem, and no volume is a folder of the node or a claim
    checks:
      - check: fields
        object: helpdesk/deployment/handbook
        equal:
          "spec.template.spec.containers[?@.securityContext.readOnlyRootFilesystem != true].name": null
        wanted: every container to have a read-only root filesystem
      - check: fields
        object: helpdesk/deployment/handbook
        equal:
          spec.template.spec.volumes.hostPath.path: null
          spec.template.spec.volumes.persistentVolumeClaim.claimName: null
  - id: same-server
    title: "`handbook` keeps its replicas, image, command, requests and readiness probe. Nothing is mounted in `/etc` or `/usr`, where nginx has its settings and pages"
    checks:
      - {check: workload-intact, workload: helpdesk/deployment/handbook}
      - {check: probe, workload: helpdesk/deployment/handbook, kind: readiness, port: 80, paths: [/, /index.html]}
      - check: fields
        object: helpdesk/deployment/handbook
        equal:
          "spec.template.spec.containers[*].volumeMounts[?match(@.mountPath, '/*(etc|usr)(/.*)?')].mountPath": null
        wanted: nothing mounted in /etc or /usr
  - {preset: scheduler-decides, workloads: [helpdesk/deployment/handbook]}

hints:
  - >-
    The events only say that the container keeps ending. The program itself says why. Read the last line of
    `kubectl logs deployment/handbook -n helpdesk --previous`.
  - >-
    nginx must write a few files, and the root filesystem is read-only. A volume has its own filesystem, which can be
    writable. If the pods still crash after a change, read the log of a new pod: it may name another path.
  - >-
    Add two `emptyDir` volumes to the pod template. In the container's `volumeMounts`, mount one at `/var/cache/nginx`
    and the other at `/run`.

debrief: |
  **What was wrong.** The container had `readOnlyRootFilesystem: true`, and no volume. At its start, nginx makes folders
  in `/var/cache/nginx`. That failed, so it logged the error and exited with code 1. The kubelet started it again, with
  longer and longer pauses. The first error hid a second: nginx also writes its process id to `/run/nginx.pid`.

  **Why the fix works.** The setting covers only the files that come from the image. An `emptyDir` volume at each of the
  two paths gives nginx a place to write, and everything else stays read-only. `/var/run` works too, because in this
  image it is a link to `/run`.

  **Tempting wrong fixes.**

  - *Delete the pods.* The restart counts begin at 0 again, and the new pods fail in the same way.
  - *Make the root filesystem writable.* nginx starts, but an intruder could then change its programs and pages.
  - *Mount a folder of the node.* The container can then change files of the node, and they stay after the pod is gone.
  - *Mount one volume at `/`.* It hides the whole image, nginx included, and the container cannot start.
  - *Replace the command with `sleep`.* The crashes end, and nothing serves the pages.

  **In the exam.** For `CrashLoopBackOff`, read the exit code and then the log.

  ```
  kubectl describe pod NAME -n NAMESPACE     # Last State, Exit Code
  kubectl logs NAME -n NAMESPACE --previous  # add -c CONTAINER if there are several
  kubectl edit deployment NAME -n NAMESPACE
  ```

questions:
  restarts:
    ask: >-
      A pod of a Deployment shows 5 restarts. What was started again?
    choices:
      - say: The pod, which the ReplicaSet replaced
        because: >-
          A replacement would have a new name, and its count would begin at 0.
      - say: The container, in the same pod and on the same node
        right: true
        because: >-
          The kubelet restarts containers by itself. The ReplicaSet and the scheduler take no part.
      - say: The pod, which the scheduler moved to another node
        because: >-
          A pod never changes its node, however often its containers fail.
  where:
    ask: >-
      The program exited with code 1. Where will you find its reason?
    choices:
      - say: In the pod's events
        because: >-
          The kubelet writes those. It knows that the container ended, but not what the program was trying to do.
      - say: In the node's conditions
        because: >-
          They describe the machine. One program's error does not change them.
      - say: In the container's log
        right: true
        because: >-
          The program chose to exit, and most programs print an error first. The log has what it printed.

variants:
  helpdesk: [support-#, service-desk-#]
  handbook: [manual, guidebook]
