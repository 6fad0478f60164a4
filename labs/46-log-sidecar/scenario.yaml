format: 1
title: A log that nobody can read
topics: [maintenance and recovery, sidecars, logs, emptyDir]
style: task
level: intermediate
cka: true
minutes: 15

story: |
  The Deployment `billing` in namespace `accounts` runs an old program in its container `app`. The program writes its log only to the file `/var/log/billing/audit.log`, and it cannot be changed. The cluster's log collector reads only what `kubectl logs` shows.

  Add a container named `log-reader` to its pods, which prints that file as it grows. Use the image `nginx:1.29-alpine`, which has `sh` and `tail`. The auditors want every line, from the first to the last.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/accounts.yaml

symptom:
  - {check: ready, workload: accounts/deployment/billing}

goals:
  - id: sidecar
    title: "`billing` is ready. Its container `log-reader` has that image, and Kubernetes starts it before `app` and stops it after `app`"
    points: 30
    checks:
      - {check: ready, workload: accounts/deployment/billing}
      - check: python
        call: checks.py:is_sidecar
        arguments: {namespace: accounts, deployment: billing, container: log-reader, image: "nginx:1.29-alpine"}
        look-at: kubectl describe deployment billing -n accounts
  - id: shared
    title: Through a shared volume, `log-reader` sees the file that `app` writes, at the same path
    points: 30
    checks:
      - check: has-file
        workload: accounts/deployment/billing
        container: log-reader
        path: /var/log/billing/audit.log
        contains: opened the ledger
      - check: python
        call: checks.py:share_file
        arguments: {namespace: accounts, deployment: billing, containers: [app, log-reader], path: /var/log/billing/audit.log}
        look-at: kubectl describe deployment billing -n accounts
  - id: printed
    title: In each pod, the log of `log-reader` has every line of that file from the first on, and gets each new one
    points: 40
    checks:
      - {check: has-log, workload: accounts/deployment/billing, container: log-reader, contains: opened the ledger}
      - {check: has-log, workload: accounts/deployment/billing, container: log-reader, contains: sent invoice 1}
      - check: python
        call: checks.py:keeps_reading
        arguments: {namespace: accounts, deployment: billing, container: log-reader}
        look-at: kubectl describe deployment billing -n accounts
      - check: python
        call: checks.py:only_writer
        arguments: {namespace: accounts, deployment: billing, container: app, lines: [opened the ledger, sent invoice 1]}
        look-at: kubectl describe deployment billing -n accounts

guards:
  - id: same-work
    title: "`billing` keeps its replicas and requests, and `app` keeps its image and command"
    checks:
      - {check: workload-intact, workload: accounts/deployment/billing}

hints:
  - >-
    Each container has its own files, even in one pod. You need a volume that both mount. The order of start and stop
    depends on which list of the pod has the new container.
  - >-
    An entry in `initContainers` with `restartPolicy: Always` is a sidecar: it starts first and keeps running. So the
    file does not exist yet when its command starts. Compare `tail -f` with `tail -F`.
  - >-
    Add an `emptyDir` volume, and mount it at `/var/log/billing` in both containers. Put `log-reader` in
    `initContainers`, with `restartPolicy: Always` and the command `tail -n +1 -F /var/log/billing/audit.log`.

debrief: |
  **Why it works.** `kubectl logs` shows what a container writes to its standard output and standard error. It knows
  nothing about files. Containers of one pod share no files unless they mount the same volume. An `emptyDir` is enough
  here: it lasts as long as the pod, and each pod has its own.

  An init container with `restartPolicy: Always` is a sidecar. The kubelet starts it before the ordinary containers, and
  does not wait for it to end. When the pod is deleted, the sidecar is told to stop only after they have ended, within
  the same grace period. In a Job, a sidecar does not keep the pod from completing.

  The sidecar starts before the file exists. `tail -F` waits for the file, and also follows it when it is rotated.
  `-n +1` prints from the first line. You can also create the file first and use `tail -f`.

  **Tempting wrong answers.**

  - *A second entry in `containers`.* It prints the log, but Kubernetes promises no order. It may be stopped while `app`
    still writes its last lines.
  - *An init container without `restartPolicy`.* The kubelet waits for `tail` to end, so the pod stays at `Init:0/1`.
  - *Mount the volume only in the sidecar.* Everything is Running, and `app` still writes into its own files.
  - *Leave out the command.* The image then runs its own program, and you get the log of a web server.
  - *Use `tail -f` on a file that does not exist yet.* The sidecar exits at once, and `app` may never start.
  - *Print the file once with `cat`, or its lines with `echo`.* The next invoice is missing.
  - *Change the program to print its log.* That is the best answer where you can do it. Here you could not.

  Nothing shortens the file. In production, rotate it and give the `emptyDir` a `sizeLimit`.

  **In the exam.** No `kubectl` command adds a sidecar for you. Use `kubectl edit`, and copy the example from the
  documentation's page on sidecar containers.

  ```
  kubectl edit deployment NAME -n NAMESPACE
  kubectl get pods -n NAMESPACE                    # READY counts the sidecar: 2/2
  kubectl logs deploy/NAME -n NAMESPACE -c SIDECAR
  kubectl exec deploy/NAME -n NAMESPACE -c SIDECAR -- ls FOLDER
  ```

questions:
  own-files:
    ask: You add a second container with the same image, and no volume. What does it find at `/var/log/billing/audit.log`?
    choices:
      - say: The file that `app` writes, since they are in one pod
        because: The containers of a pod share a network address. They do not share files.
      - say: A copy of the file from the moment of its start
        because: A container starts with the files of its image. Nothing is copied from another container.
      - say: Nothing
        right: true
        because: Each container has its own files. It sees another container's files only in a volume that both mount.
  never-ends:
    ask: You put a command that never ends into `initContainers`, with no other setting. What happens to `app` in a new pod?
    choices:
      - say: It starts as soon as that command has started
        because: That needs one more field. Without it, the kubelet waits until the init container has ended successfully.
      - say: It never starts
        right: true
        because: An ordinary init container must end successfully first. The pod stays at `Init:0/1`.
      - say: It starts after a timeout
        because: An init container has no time limit of its own.

variants:
  accounts: [finance-#, revenue-#]
  billing: [invoicing, payables]
  log-reader: [log-tail, streamer]
  audit: [events, activity]
  ledger: [journal, books]
