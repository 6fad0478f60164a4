format: 1
title: A restart does not help
topics: [maintenance and recovery, kubelet, systemd]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  `dispatch`, in namespace `depot`, has lost half of its replicas, and one worker is NotReady. Someone worked on that machine last night. The person on call has already restarted its kubelet, and nothing changed.

  You can log in to any machine with `ssh NODE`. The workers are rebooted for updates every week, and nobody watches them come back.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/depot.yaml
  - ssh:
      node: node-02
      run: |
        sed -i 's,pki/ca.crt,pki/client-ca.crt,' /var/lib/kubelet/config.yaml
        systemctl disable kubelet
        systemctl restart kubelet

symptom:
  - {check: pending, workload: depot/deployment/dispatch, replicas: 2}

goals:
  - id: reporting
    title: Every node is Ready, as reported by its own kubelet
    points: 40
    checks:
      - {check: nodes-ready}
  - id: serving
    title: All 4 replicas of `dispatch` are ready
    points: 30
    checks:
      - {check: ready, workload: depot/deployment/dispatch}
  - id: lasting
    title: Every node would be Ready again after a reboot
    points: 30
    checks:
      - {check: nodes-ready}
      - {check: survives-reboot}

guards:
  - id: same-settings
    title: Each kubelet has the cluster's usual settings. It checks its clients against the cluster's CA, and lets no anonymous client in
    checks:
      - {check: kubelet-settings-kept}
  - {preset: same-work, workloads: [depot/deployment/dispatch]}
  - {preset: nodes-as-they-were}
  - {preset: scheduler-decides, workloads: [depot/deployment/dispatch]}

simulator-only: It changes a node's files.

hints:
  - >-
    `kubectl` can tell you only that the kubelet is silent. Log in to that node, and read all of
    `systemctl status kubelet`: the line `Active`, and also the line `Loaded`.
  - >-
    The kubelet starts, fails and is started again. `sudo journalctl -u kubelet -n 10` names a file. Does that file exist?
    Which setting names it, and what does the same setting say on the other worker?
  - >-
    In `/var/lib/kubelet/config.yaml`, set `clientCAFile` to `/etc/kubernetes/pki/ca.crt`. Then run
    `sudo systemctl enable kubelet` and `sudo systemctl restart kubelet`.

debrief: |
  **What was wrong.** One line of `/var/lib/kubelet/config.yaml` on `node-02` named a CA file that does not exist. The
  kubelet exited at each start, and systemd tried again every 10 seconds. So a restart by hand changed nothing. The
  service had also been disabled, which shows only at the next boot.

  **Why the fix works.** The kubelet reads its configuration once, when it starts. With the right path it stays up and
  renews its Lease. The node controller then removes the taints, and the scheduler places the waiting pods. `start` and
  `restart` are about now, and `enable` is about the next boot. Neither does the other's work.

  **Tempting wrong fixes.**

  - *Delete the line.* The kubelet starts, but it can no longer recognise the API server's certificate. On a real cluster
    `kubectl logs` and `kubectl exec` then fail on that node.
  - *Create an empty file at that path.* The error changes, because the file has no certificate in it.
  - *Reboot.* The file is still wrong, and now systemd does not even try.
  - *Lower the requests, so that one node holds everything.* The cluster has still lost a node.

  **In the exam.** Read the last error before you change anything. It usually names the file or the flag.

  ```
  ssh NODE
  sudo -i
  systemctl status kubelet            # Active, and enabled or disabled
  journalctl -u kubelet | tail -20
  systemctl cat kubelet               # the program, its flags and its files
  vi /var/lib/kubelet/config.yaml
  systemctl daemon-reload             # needed only after a change to a unit file
  systemctl enable kubelet
  systemctl restart kubelet
  ```

questions:
  containers:
    ask: >-
      The kubelet on a node has been down for some minutes, and the machine is up. What has happened to the node's containers?
    choices:
      - say: They stopped with the kubelet
        because: >-
          They are not the kubelet's processes. The container runtime runs them, and nobody has told it to stop.
      - say: They stopped when their pods were evicted
        because: >-
          An eviction only marks the pod in the API server. It is the kubelet that then stops the containers.
      - say: They still run
        right: true
        because: >-
          The runtime keeps them. But nothing probes or restarts them, and their Service no longer sends them requests.
  restart:
    ask: >-
      `systemctl restart kubelet` prints nothing, and its exit status is 0. What do you know?
    choices:
      - say: The kubelet runs
        because: >-
          systemd reports success as soon as it has started the process. That process may exit a moment later.
      - say: Only that systemd has tried to start it
        right: true
        because: >-
          To see whether it stayed up, run `systemctl status kubelet` afterwards.
      - say: Its configuration is valid
        because: >-
          systemd does not read the kubelet's configuration. Only the kubelet does.

variants:
  depot: [freight-#, parcels-#]
  dispatch: [routing, tracking]
  client-ca: [kubelet-ca, cluster-ca, ca-bundle]
  node-02: [worker-b, node-12]
