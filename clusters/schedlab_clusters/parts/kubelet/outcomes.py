"""Watches for what happens in its own time: pods that begin or cease to serve, and pods that finish.

The journal gets these as steps, so that a replay can follow them. Snapshots get the changes in readiness, so that the
grader can judge how the work was done.
"""

import time
from typing import Literal

from ...client.informer import Informer
from ...journal.recording import Recording
from ...kube.objects import (
    Json,
    dig,
    images_of,
    is_deleting,
    is_finished,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    uid_of,
)
from ...kube.taints import is_being_removed
from .blame import Blame
from .nodes import Nodes
from .pods import Pods
from .steps import Outcome


class Outcomes:
    def __init__(self, informer: Informer, nodes: Nodes, pods: Pods, recording: Recording) -> None:
        self._informer, self._nodes, self._pods, self._recording = informer, nodes, pods, recording
        self.readiness: list[Json] = []
        self._serving: dict[str, Json] = {}  # by UID
        self._blame = Blame()
        self._recorded: dict[str, str] = {}  # the latest step about a pod, by its UID
        self._namespaces: set[str] = set()
        self._reviewed_at: dict[str, float] = {}  # by node

    def begin(self) -> None:
        """Call it when staging ends."""
        self._blame = Blame(self._informer.of_kind("Pod"))
        for pod in self._informer.of_kind("Pod"):
            self._on_pod(pod, False)
        self._namespaces = set(map(name_of, self._informer.of_kind("Namespace"))) - {"kube-system"}
        self._informer.listen("Pod", self._on_pod)
        self._informer.listen("Node", self._on_node)

    def review(self, node: str, *, by_learner: bool) -> None:
        """A machine or its kubelet went down or came up. Its pods' statuses follow only some time later."""
        self._reviewed_at[node] = time.time()
        for pod in self._informer.of_kind("Pod"):
            if node_of(pod) == node:
                self._note_readiness(pod, self._serves(pod), by_learner=by_learner)

    def _on_node(self, node: Json, gone: bool) -> None:
        if gone:
            # Unless the autoscaler did it, the learner has deleted the Node or lowered its node group.
            self.review(name_of(node), by_learner=not is_being_removed(node))

    def _has_kubelet(self, pod: Json) -> bool:
        host = self._nodes.hosts.get(node_of(pod))
        return bool(host and host.is_up and host.name in self._informer.nodes)

    def _serves(self, pod: Json) -> bool:
        is_running = self._has_kubelet(pod) or self._pods.has_a_stopped_kubelet(pod)
        return is_running and is_ready(pod) and not is_deleting(pod)

    def _on_pod(self, pod: Json, gone: bool) -> None:
        if gone or is_deleting(pod):
            by_autoscaler = is_being_removed(self._informer.nodes.get(node_of(pod), {}))
            self._note_readiness(pod, False, by_learner=not by_autoscaler)
            return
        if before := self._serving.get(uid_of(pod)):
            self._follow_serving_pod(before, pod)
        else:
            self._note_readiness(pod, self._serves(pod), by_learner=False)
        # Only a kubelet's word counts. Kubernetes itself marks the pods of a deleted node as Failed.
        if self._has_kubelet(pod) and dig(pod, "status", "containerStatuses"):
            if is_finished(pod):
                self._record(pod, "finished")
            elif is_ready(pod):
                self._record(pod, "ready")

    def _follow_serving_pod(self, before: Json, pod: Json) -> None:
        self._blame.notice_edit(before, pod)
        if self._serves(pod):
            if self._blame.was_restarted_by_an_edit(before, pod):
                self._note_readiness(pod, False, by_learner=True)
            self._note_readiness(pod, True, by_learner=True)
            return
        is_reported = self._has_kubelet(pod)
        by_learner = self._blame.is_the_learners(pod) if is_reported else self._pods.has_a_stopped_kubelet(pod)
        self._note_readiness(pod, False, by_learner=by_learner)
        if by_learner and not is_finished(pod):
            self._record(pod, "unready")

    def _record(self, pod: Json, do: Literal["ready", "unready", "finished"]) -> None:
        if self._recorded.get(uid_of(pod)) != do:
            self._recorded[uid_of(pod)] = do
            reported_at = self._pods.outcome_time(pod) if self._has_kubelet(pod) else None
            # Containers run on while their kubelet is stopped, and the cluster hears of them only once it is back.
            when = max(reported_at or time.time(), self._reviewed_at.get(node_of(pod), 0))
            step = Outcome(do=do, by="kubelet", namespace=namespace_of(pod), name=name_of(pod), node=node_of(pod))
            self._recording.add_about_pod(when, step)

    def _note_readiness(self, pod: Json, serves: bool, *, by_learner: bool) -> None:
        before = self._serving.pop(uid_of(pod), None)
        if serves:
            self._serving[uid_of(pod)] = pod
        is_same = before and serves and (labels_of(before), images_of(before)) == (labels_of(pod), images_of(pod))
        if (before or serves) and not is_same and namespace_of(pod) in self._namespaces:
            who = {"uid": uid_of(pod), "namespace": namespace_of(pod), "name": name_of(pod)}
            what = {"labels": labels_of(pod), "images": images_of(pod), "is_ready": serves, "by_learner": by_learner}
            self.readiness.append(who | what | {"time": time.time()})
