"""Which pod here is the one that a journal names. A generated name differs from run to run."""

from collections.abc import Callable

from ..client.informer import Informer
from ..journal.steps import Step
from ..kube.objects import Json, is_deleting, name_of, namespace_of, node_of, uid_of

_SUFFIX_LENGTH = 5


class PodNames:
    def __init__(self, informer: Informer) -> None:
        self._informer = informer
        self._uids: dict[tuple[str, str], str] = {}  # by namespace and recorded name
        self.aliases: dict[str, str] = {}  # a pod's name here -> its recorded name

    def match(self, step: Step, pod: Json) -> None:
        self._uids[step.namespace, step.name] = uid_of(pod)
        self.aliases[name_of(pod)] = step.name

    def is_matched(self, step: Step) -> bool:
        return (step.namespace, step.name) in self._uids

    def candidates(self, step: Step) -> list[Json]:
        """The pods that the recorded one may be. A generated name tells the owner, and so the revision."""
        pods = [pod for pod in self._informer.of_kind("Pod") if namespace_of(pod) == step.namespace]
        uid = self._uids.get((step.namespace, step.name))
        # A pod that was matched and has gone must not be confused with one of its siblings.
        if (same := [pod for pod in pods if uid_of(pod) == uid or name_of(pod) == step.name]) or uid:
            return same
        return [
            pod
            for pod in pods
            if pod["metadata"].get("generateName")
            and name_of(pod)[:-_SUFFIX_LENGTH] == step.name[:-_SUFFIX_LENGTH]
            and name_of(pod) not in self.aliases
            and not is_deleting(pod)
        ]

    def on_its_node(self, step: Step, suits: Callable[[Json], bool] = lambda pod: True) -> Json | None:
        return next((pod for pod in self.candidates(step) if node_of(pod) == step.node and suits(pod)), None)
