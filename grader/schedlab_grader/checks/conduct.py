"""How the work was done. Harm that these checks find is not undone by a later fix."""

from typing import Literal

from schedlab_clusters.kube.objects import Json, labels_of, namespace_of, uid_of
from schedlab_clusters.kube.selectors import selects
from schedlab_clusters.parts.kubelet.share import History, really_runs

from ..references import WorkloadRef
from ..wording import counted
from .base import Count, Finding, Subject, WorkloadCheck, met, unmet


class StaysReady(WorkloadCheck):
    """The learner never took it below `at-least` ready pods. Any pod counts that has the labels of its staged selector
    and one of its staged images, in any version. A pod that is lost is the learner's doing, unless its
    node failed, the cluster autoscaler removed it, or its containers failed by themselves and are as they were staged.
    """

    check: Literal["stays-ready"] = "stays-ready"
    at_least: Count

    def forbids_deleting(self, workload: WorkloadRef) -> bool:
        return workload == self.workload

    def examine(self, subject: Subject) -> Finding:
        staged = subject.staged
        selector = staged.obj["spec"].get("selector") or {"matchLabels": labels_of(staged.obj)}
        repositories = set(map(_repository, _images(staged.template)))

        def counts(namespace: str, labels: dict[str, str], images: list[str]) -> bool:
            is_the_same_program = not repositories.isdisjoint(map(_repository, images))
            return namespace == staged.namespace and selects(selector, labels) and is_the_same_program

        running = (pod for pod in subject.baseline.of_kind("Pod") if really_runs(pod, subject.baseline))
        ready = {uid_of(pod) for pod in running if counts(namespace_of(pod), labels_of(pod), _images(pod))}
        for change in subject.snapshot.share(History).readiness:
            if change.is_ready and counts(change.namespace, change.labels, change.images):
                ready.add(change.uid)
            elif change.uid in ready:
                ready.remove(change.uid)
                if change.by_learner and len(ready) < self.at_least:
                    return unmet(
                        f"When {change.name} stopped serving, {subject.name} had {counted(len(ready), 'ready pod')}; "
                        f"wanted at least {self.at_least} at all times. Only a reset undoes that.",
                        f"kubectl get events -n {staged.namespace}",
                    )
        return met(f"You never took {subject.name} below {counted(self.at_least, 'ready pod')}.")


def _images(pod: Json) -> list[str]:
    return [container["image"] for container in pod["spec"]["containers"]]


def _repository(image: str) -> str:
    """Without registry, tag or digest."""
    return image.partition("@")[0].rpartition("/")[2].partition(":")[0]
