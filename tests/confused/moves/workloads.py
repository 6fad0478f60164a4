"""The lab's own Deployments and pods, and scratch ones beside them."""

import json

from schedlab_clusters.kube.objects import is_active, name_of, namespace_of, node_of

from .samples import pod_spec, sample, samples


def wrong_edit(learner):
    if not (found := learner.deployment()):
        return
    container = found.template["spec"]["containers"][0]["name"]
    change = learner.pick(
        [
            {"nodeSelector": {"disk": "none"}},
            {"containers": [{"name": container, "image": "ngnix:1.29"}]},
            {"containers": [{"name": container, "env": [{"name": "TRY", "value": learner.name()}]}]},
            {"tolerations": [{"key": "try", "operator": "Exists"}]},
        ]
    )
    target = f"deployment/{found.name} -n {found.namespace}"
    learner.kubectl(f"patch {target} -p", json.dumps({"spec": {"template": {"spec": change}}}))
    if learner.maybe(0.8):
        learner.pause(0, 0.5, 2)
        learner.kubectl(f"rollout undo {target}")


def restart(learner):
    if found := learner.deployment():
        learner.kubectl(f"rollout restart deployment/{found.name} -n {found.namespace}")


def scale(learner):
    if found := learner.deployment():
        command = f"scale deployment/{found.name} -n {found.namespace} --replicas"
        learner.kubectl(f"{command}={max(found.size + learner.pick([-1, 1, 3]), 0)}")
        if learner.maybe(0.8):
            learner.pause(0, 1)
            learner.kubectl(f"{command}={found.size}")


def autoscale(learner):
    if found := learner.deployment():
        where = f"{found.name} -n {found.namespace}"
        learner.kubectl(f"autoscale deployment {where} --min={found.size + 1} --max={found.size + 2} --cpu=50%")
        learner.pause(0, 2, 16)
        learner.kubectl(f"delete hpa {where}")


def scratch_job(learner):
    command = learner.pick([["sleep", "1"], ["sleep", "4"], ["sleep", "3600"], ["true"], ["false"]])
    template = {"spec": pod_spec(command, learner.pick(["50m", "500m", "1"]), restartPolicy="Never")}
    spec = {"template": template, "backoffLimit": 0}
    # One that removed itself later could do so between the two readings that are compared.
    if command[0] != "sleep" and learner.maybe(0.6):
        spec["ttlSecondsAfterFinished"] = 0
    learner.create(job := sample("Job", learner.name(), learner.namespace(), spec=spec))
    learner.pause(0, 2, 5)
    if learner.maybe(0.4):
        learner.delete(job)


def scratch_pod(learner):
    name, namespace = learner.name(), learner.namespace()
    learner.kubectl(f"run {name} -n {namespace} --image=nginx")
    if learner.maybe(0.6):
        learner.kubectl(f"delete pod {name} -n {namespace} --timeout=5s")


def bind_by_hand(learner):
    pod = sample("Pod", learner.name(), learner.namespace(), spec=pod_spec(schedulerName="nobody"))
    target = {"kind": "Node", "name": learner.worker()}
    learner.create(pod, {"apiVersion": "v1", "kind": "Binding", "metadata": pod["metadata"], "target": target})


def make_a_used_volume(learner):
    """Returns the objects, by kind."""
    every = samples(name := learner.name(), "default")
    every["StorageClass"]["volumeBindingMode"] = learner.pick(["Immediate", "WaitForFirstConsumer"])
    every["Pod"]["spec"]["volumes"] = [{"name": "v", "persistentVolumeClaim": {"claimName": name}}]
    made = {kind: every[kind] for kind in ("StorageClass", "PersistentVolume", "PersistentVolumeClaim", "Pod")}
    learner.create(*made.values())
    return made


def _some_pod(learner):
    pods = [pod for pod in learner.state().of_kind("Pod") if is_active(pod) and namespace_of(pod) != "kube-system"]
    pod = learner.pick(sorted(pods, key=lambda pod: (name_of(pod)[:-5], node_of(pod))))
    return pod and f"{name_of(pod)} -n {namespace_of(pod)}"


def delete_pod(learner):
    if pod := _some_pod(learner):
        learner.kubectl(f"delete pod {pod} --wait=false --dry-run={learner.pick(['none', 'none', 'none', 'server'])}")


def debug_pod(learner):
    """It adds an ephemeral container."""
    if pod := _some_pod(learner):
        learner.kubectl(f"debug {pod} --image=busybox --profile=general -c {learner.name()} -- sleep 3600")


def think(learner):
    learner.pause(1, 3, 8)


MOVES = {
    wrong_edit: 4,
    restart: 2,
    scale: 3,
    autoscale: 1,
    scratch_job: 2,
    scratch_pod: 2,
    bind_by_hand: 1,
    make_a_used_volume: 1,
    delete_pod: 3,
    debug_pod: 2,
    think: 1,
}
