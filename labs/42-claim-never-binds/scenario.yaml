format: 1
title: Three claims are Pending
topics: [maintenance and recovery, volumes, storage classes]
style: incident
level: intermediate
cka: true
minutes: 20

story: |
  Last night the namespace `gallery` was deleted by mistake. It was made again from its manifests, some of which were written for another cluster. Neither `photos` nor `thumbnails` has started since.

  The disk of the volume `disk-0731` holds the only copy of the photos. `thumbnails` keeps only a cache, which it can fill again. The claim `exports` is for a Job that runs once a month.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/storage.yaml
  - wait: [{check: fields, object: persistentvolume/disk-0731, equal: {status.phase: Released}}]
  - apply: manifests/gallery.yaml

symptom:
  - {check: pending, workload: gallery/deployment/photos}
  - {check: pending, workload: gallery/deployment/thumbnails}

goals:
  - id: old-disk
    title: "`photos` is ready, and can write to the disk that holds its data, at `/data`. That disk would survive the loss of its claim again"
    points: 50
    checks:
      - {check: ready, workload: gallery/deployment/photos}
      - {check: mounts, workload: gallery/deployment/photos, volume: disk-0731, retained: true}
  - id: new-disk
    title: "`thumbnails` is ready, and its claim `thumbnail-cache` has 2Gi from the default storage class"
    points: 50
    checks:
      - {check: ready, workload: gallery/deployment/thumbnails}
      - check: fields
        object: gallery/persistentvolumeclaim/thumbnail-cache
        equal: {status.phase: Bound, spec.storageClassName: standard}
      - check: quantities
        object: gallery/persistentvolumeclaim/thumbnail-cache
        equal: {status.capacity.storage: 2Gi}

guards:
  - id: same-work
    title: Both Deployments keep their replicas, images, commands and requests, and `thumbnails` can write to a claim of the same name at `/data`
    checks:
      - {check: workload-intact, workload: gallery/deployment/photos, may-change: [claims]}
      - {check: workload-intact, workload: gallery/deployment/thumbnails}
  - id: shared-storage
    title: The two storage classes and the claim `exports` are not edited or deleted
    checks:
      - check: unchanged
        objects: [storageclass/standard, storageclass/kept-disks, gallery/persistentvolumeclaim/exports]
  - {preset: scheduler-decides, workloads: [gallery/deployment/photos, gallery/deployment/thumbnails]}

hints:
  - >-
    The three claims are Pending for three different reasons, and one of those is not a fault. Read the events in
    `kubectl describe pvc -n gallery`, and STATUS in `kubectl get pv`.
  - >-
    A `Released` volume still names the claim that was deleted, by its UID, in `spec.claimRef`. The claim of
    `thumbnails` asks for a class and an access mode that this cluster does not have. You cannot edit either of them.
  - >-
    Remove `uid` from the `claimRef` of `disk-0731`, with `kubectl edit pv`. Then delete the claim `thumbnail-cache`,
    and create it again with `ReadWriteOnce`, 2Gi and no `storageClassName`.

debrief: |
  **What was wrong.** The reclaim policy `Retain` saved the photos when their claim was deleted. The volume became
  `Released`, and kept a reference to that claim's UID. The new claim has the same name and another UID, so it could not
  have the volume. This is on purpose: a person must decide who gets old data.

  `thumbnail-cache` named a storage class that does not exist here. That hid a second fault: it asked for
  `ReadWriteMany`, which a disk on one node cannot give. `exports` has no fault. Its class has `WaitForFirstConsumer`,
  and no pod uses the claim yet.

  **Why the fix works.** Without the UID, `claimRef` reserves the volume for the claim of that name. Removing all of
  `claimRef` works too, but then any claim that fits could get the photos. You can also delete the PersistentVolume and
  describe the same disk in a new one, because `Retain` leaves the disk alone. A claim's class and access modes cannot
  be changed, so the other claim had to be made again. With no `storageClassName`, it gets the default class.

  **Tempting wrong fixes.**

  - *Give `photos` a claim of the default class.* It starts at once, on an empty disk.
  - *Set the volume's reclaim policy to `Delete`.* Where a provisioner owns a Released volume, that deletes the disk at
    once.
  - *Correct only the class of `thumbnail-cache`.* The provisioner then refuses the access mode.
  - *Make the default class bind at once.* `exports` needs no help, and a disk that is made before its pod is placed may
    be where the pod cannot run.

  **In the exam.** `storageClassName: ""` means no class. Leaving the field out means the default class.

  ```
  kubectl get storageclass                  # (default), RECLAIMPOLICY, VOLUMEBINDINGMODE
  kubectl get pv                            # STATUS, CLAIM, CAPACITY, ACCESS MODES
  kubectl describe pvc NAME -n NAMESPACE    # Events
  kubectl patch pv NAME -p '{"spec": {"claimRef": {"uid": null}}}'
  ```

questions:
  first-consumer:
    ask: >-
      A claim's class has `WaitForFirstConsumer`. No pod uses the claim, and it has been Pending for a week. What is
      wrong?
    choices:
      - say: The provisioner is down
        because: Nobody has asked it for a disk yet, so this tells you nothing about the provisioner.
      - say: Nothing
        right: true
        because: The disk is made when the scheduler has chosen a node for a pod, so that the pod can reach it.
      - say: No volume is large enough
        because: With this binding mode, nothing looks for a volume until a pod needs one.
  released:
    ask: >-
      A claim is deleted, and its volume has the reclaim policy `Retain`. You create the same claim again. What happens?
    choices:
      - say: It is bound to its old volume
        because: The volume remembers the old claim's UID. A new object has a new UID, whatever its name.
      - say: It gets the old volume, with the data erased
        because: That was the policy `Recycle`, which is deprecated. `Retain` erases nothing.
      - say: It does not get that volume until someone edits the volume
        right: true
        because: A Released volume still holds somebody's data, so Kubernetes offers it to no claim.

variants:
  gallery: [studio-#, albums-#]
  thumbnails: [previews, resizer]
  thumbnail-cache: [small-copies, image-cache]
  disk-0731: [disk-0214, disk-1109]
  2Gi: [3Gi, 5Gi]
