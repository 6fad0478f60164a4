"""Which pod here is the one that a journal names. A generated name differs from run to run."""

from collections.abc import Callable, Sequence

from ..client.asynchronous import AsyncApi
from ..client.informer import Informer
from ..journal.steps import ObjectStep, Removal, Step
from ..kube.objects import Json, annotations_of, is_deleting, name_of, namespace_of, node_of, pod_path, uid_of

_SUFFIX_LENGTH = 5
# Of several equal pods, a ReplicaSet removes the one with the lowest cost first.
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"


class PodNames:
    def __init__(self, api: AsyncApi, informer: Informer) -> None:
        self._api, self._informer = api, informer
        self._uids: dict[tuple[str, str], str] = {}  # by namespace and recorded name
        self._costs: dict[str, int] = {}  # by recorded name
        self.aliases: dict[str, str] = {}  # a pod's name here -> its recorded name

    def match(self, step: ObjectStep, pod: Json) -> None:
        self._uids[step.namespace, step.name] = uid_of(pod)
        self.aliases[name_of(pod)] = step.name

    def is_matched(self, step: ObjectStep) -> bool:
        return (step.namespace, step.name) in self._uids

    def candidates(self, step: ObjectStep) -> list[Json]:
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

    def on_its_node(self, step: ObjectStep, suits: Callable[[Json], bool] = lambda pod: True) -> Json | None:
        return next((pod for pod in self.candidates(step) if node_of(pod) == step.node and suits(pod)), None)

    def likeliest(self, step: ObjectStep, suits: Callable[[Json], bool]) -> Json | None:
        """A staged pod may have no placement by which it was matched, and then several may fit its name."""
        return self.on_its_node(step, suits) or self.on_its_node(step)

    def expect_removals(self, steps: Sequence[Step]) -> None:
        self._costs = {}
        for number, step in enumerate(steps):
            if isinstance(step, Removal):
                self._costs.setdefault(step.name, number - len(steps))

    def removal_order(self, step: ObjectStep) -> Json:
        """The annotations that make controllers remove equal pods in the recorded order."""
        return {_DELETION_COST: str(self._costs[step.name])} if step.name in self._costs else {}

    async def rank(self, step: ObjectStep, pod: Json) -> None:
        if annotations := self.removal_order(step):
            await self._api.request("PATCH", pod_path(pod), {"metadata": {"annotations": annotations}}, tolerate=(404,))

    async def remove_ranks(self) -> None:
        """A pod may be left that has the name of one that was removed, as a StatefulSet's pods do."""
        for pod in self._informer.of_kind("Pod"):
            cost = self._costs.get(self.aliases.get(name_of(pod), ""))
            if cost is not None and annotations_of(pod).get(_DELETION_COST) == str(cost):
                patch = {"metadata": {"annotations": {_DELETION_COST: None}}}
                await self._api.request("PATCH", pod_path(pod), patch, tolerate=(404,))
