"""Which of a workload's pods count towards a goal."""

from schedlab_clusters.kube.image import parse_image
from schedlab_clusters.kube.objects import Json, controller_of, dig, items, name_of, parse_time, uid_of
from schedlab_clusters.kube.workload import Workload, pod_from_template
from schedlab_clusters.model.admission import admitted
from schedlab_clusters.parts.kubelet.share import really_runs
from schedlab_clusters.state.snapshot import Snapshot

from .base import Subject


def current_pods(workload: Workload) -> list[Json]:
    """Return the active pods, except those that a Deployment still has to replace."""
    if workload.kind != "Deployment":
        return workload.active_pods
    current = workload.current_replica_set
    return [pod for pod in workload.active_pods if current and controller_of(pod)["uid"] == uid_of(current)]


def running_pods(workload: Workload, snapshot: Snapshot) -> list[Json]:
    return [pod for pod in workload.active_pods if really_runs(pod, snapshot)]


def completions(workload: Workload, snapshot: Snapshot) -> int:
    """A Job's status keeps its count after the pods are deleted, but also counts a pod status written by hand."""
    if workload.kind != "Job" or snapshot.written_by_hand("jobs/status", workload.obj):
        return 0
    created = parse_time(workload.obj["metadata"]["creationTimestamp"])
    for write in snapshot.hand_writes:
        if (write.resource, write.namespace) == ("pods/status", workload.namespace) and write.time >= created:
            return 0
    succeeded = sum(dig(pod, "status", "phase") == "Succeeded" for pod in workload.pods)
    return max(succeeded, int(dig(workload.obj, "status", "succeeded") or 0))


def template_and_pods(workload: Workload) -> list[tuple[str, Json]]:
    """Return the template as it is written and the current pods, each with a title. A pod can be edited by itself."""
    if workload.kind == "Pod":
        return [(f"Pod {workload.name}", workload.obj)]
    pods = workload.active_pods if workload.is_paused else current_pods(workload)
    template = pod_from_template(workload.template, workload.namespace, workload.name)
    return [(f"The pod template of {workload.name}", template), *((f"Pod {name_of(pod)}", pod) for pod in pods)]


def next_and_current_pods(subject: Subject) -> list[tuple[str, Json]]:
    """The same, with what admission adds. A paused Deployment has two templates: one for now, and one for later."""
    (title, template), *pods = template_and_pods(subject.now)
    if subject.now.kind == "Pod":
        return [(title, template)]
    after_the_pause = [(title, admitted(template, subject.snapshot.index))] if subject.now.is_paused else []
    return [*after_the_pause, (subject.next_pod_title, subject.next_pod), *pods]


def same_images(one: str, other: str) -> bool:
    """Docker Hub's prefix, and the tag `latest`, may be left out."""
    image = parse_image(one)
    has_same_digest = one.partition("@")[2] == other.partition("@")[2]
    return one == other or (image is not None and image == parse_image(other) and has_same_digest)


def command_of(container: Json) -> list[str]:
    """Its words may be in `command` or in `args`."""
    return items(container, "command") + items(container, "args")
