"""The pod that is being explained, and the facts about it that notes and suggestions need."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from schedlab_clusters.kube.index import Index
from schedlab_clusters.kube.objects import (
    DEFAULT_SCHEDULER,
    MIRROR_POD,
    Json,
    annotations_of,
    condition,
    controller_of,
    dig,
    is_active,
    items,
    name_of,
    namespace_of,
    node_of,
)
from schedlab_clusters.model.admission import Refusal
from schedlab_clusters.model.admission.pods import is_stored, refusals, with_defaults
from schedlab_clusters.model.controllers.next_pod import daemon_pods, without_unmade_claims
from schedlab_clusters.model.scheduling import ClusterView, Verdict, judge
from schedlab_clusters.model.scheduling.claims import claim_names, claims_of, class_name, volume_name
from schedlab_clusters.model.scheduling.pod_topology_spread import Tally, hard_constraints

from .provenance import successor_of
from .target import Target, deployment_name, find_target

_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
IN_TREE_DISKS = ("awsElasticBlockStore", "gcePersistentDisk", "azureDisk", "cinder", "portworxVolume", "vsphereVolume")
# The scheduler's words for what the model leaves out, or knows only from objects that a dump may lack.
_UNMODELLED_REASON = re.compile(
    r"enough free storage|max volume count|cannot allocate|resourceclaim|device class|required features|csi driver"
    r"|pod ?group|gang",
    re.IGNORECASE,
)

Usage = Mapping[str, Mapping[str, Mapping[str, int]]]


@dataclass(frozen=True)
class Case:
    index: Index
    target: Target
    pod: Json  # with its defaults
    view: ClusterView  # without the pod
    unread: Mapping[str, str]  # kind -> why it is missing or partial
    # Only for a running lab, all of which was read: by a pod's UID and its container's name, the resources in use.
    usage: Usage | None = None

    @classmethod
    def of(
        cls,
        objects: list[Json],
        typed: str,
        namespace: str | None,
        unread: Mapping[str, str],
        usage: Usage | None = None,
    ) -> "Case":
        objects = with_defaults(objects)
        index = Index(objects)
        target = find_target(index, typed, namespace)
        pod = target.pod
        return cls(index, target, pod, ClusterView.of(obj for obj in objects if obj is not pod), unread, usage)

    @property
    def node(self) -> str:
        return node_of(self.pod) if is_stored(self.pod) else ""

    @property
    def scheduler(self) -> str:
        return self.pod["spec"].get("schedulerName") or DEFAULT_SCHEDULER

    @property
    def gates(self) -> list[str]:
        return [gate["name"] for gate in items(self.pod, "spec", "schedulingGates")]

    @property
    def resource_claims(self) -> list[str]:
        return [claim["name"] for claim in items(self.pod, "spec", "resourceClaims")]

    @cached_property
    def deployment(self) -> Json | None:
        if self.target.is_next:
            workload = self.target.workload
        else:
            workload = self.index.named("Deployment", namespace_of(self.pod), deployment_name(self.pod) or "")
        return workload if workload and workload["kind"] == "Deployment" and is_stored(workload) else None

    @property
    def recorded_message(self) -> str:
        """The real scheduler's last message, if it found no node."""
        scheduled = condition(self.pod, "PodScheduled")
        return (scheduled.get("message") or "") if scheduled.get("reason") == "Unschedulable" else ""

    @property
    def mounts_a_cloud_disk(self) -> bool:
        return any(volume.get(kind) for volume in items(self.pod, "spec", "volumes") for kind in IN_TREE_DISKS)

    @property
    def pod_group(self) -> str:
        """1.35 and 1.36 name it in different fields."""
        spec = self.pod["spec"]
        return str(dig(spec, "schedulingGroup", "podGroupName") or dig(spec, "workloadRef", "name") or "")

    @cached_property
    def trusts_the_scheduler(self) -> bool:
        """Whether the scheduler refused a pod that the model would place, and may know more than the model."""
        knows_more = self.resource_claims or self.scheduler != DEFAULT_SCHEDULER or self.mounts_a_cloud_disk
        knows_more = knows_more or bool(self.pod_group)
        is_unmodelled = knows_more or _UNMODELLED_REASON.search(self.recorded_message.partition(". ")[0])
        return bool(not self.node and self.recorded_message and is_unmodelled and self.verdict.feasible)

    @cached_property
    def successor(self) -> "Case | None":
        """The case of the pod that the present template would give, if this one is older and still waits."""
        pod = None if self.node or self.target.is_next else successor_of(self.pod, self.index)
        return replace(self, pod=pod) if pod else None

    @cached_property
    def is_pinned(self) -> bool:
        """Whether the pod's author set nodeName. The API does not record this, so it is inferred."""
        if not node_of(self.pod):
            return False
        if not is_stored(self.pod) or MIRROR_POD in annotations_of(self.pod):
            return True
        if controller_of(self.pod):
            return bool(dig(self.index.owner(self.pod), "spec", "template", "spec", "nodeName"))
        # Binding a pod always sets this condition.
        return not condition(self.pod, "PodScheduled") or '"nodeName":' in annotations_of(self.pod).get(_APPLIED, "")

    @cached_property
    def lacks_scheduler(self) -> bool:
        """Whether the pod names another scheduler, and nothing shows that this scheduler is running."""
        if self.scheduler == DEFAULT_SCHEDULER or node_of(self.pod):
            return False
        # A kubelet also sets PodScheduled, but a pod that names both a scheduler and a node is rare.
        return not any(
            node_of(pod) or condition(pod, "PodScheduled").get("reason") == "Unschedulable"
            for pod in self.index.of_kind("Pod")
            if pod["spec"].get("schedulerName") == self.scheduler
        )

    @cached_property
    def refusals(self) -> list[str]:
        if is_stored(self.pod) or (self.target.is_next and not self.missing_pods):
            return []
        return self.known(refusals(self.pod, self.index))

    def known(self, found: Iterable[Refusal]) -> list[str]:
        """Return the messages of the refusals, except where what seems to be missing may just not have been read."""
        return [each.message for each in found if not each.missing_kind or self._was_read(each.missing_kind)]

    def _was_read(self, kind: str) -> bool:
        return self.usage is not None or (kind not in self.unread and any(map(is_stored, self.index.of_kind(kind))))

    @cached_property
    def missing_pods(self) -> int:
        """How many more pods the workload wants."""
        wanted = dig(self.target.workload, "spec", "replicas")
        # A workload that has all its replicas and still creates a pod is surging, by at least one pod.
        return 1 if wanted is None else min(wanted, max(wanted - sum(map(is_active, self.target.pods)), 1))

    @cached_property
    def absent_storage_kind(self) -> str | None:
        """A kind that the pod's volumes need, if no object of that kind was read."""
        claims = claims_of(self._unbound, self.view)
        needed = {
            "PersistentVolumeClaim": len(claims) < len(list(claim_names(self._unbound))),
            "PersistentVolume": any(map(volume_name, claims)),
            "StorageClass": any(class_name(claim) and not volume_name(claim) for claim in claims),
        }
        return next((kind for kind, is_needed in needed.items() if is_needed and not self.index.of_kind(kind)), None)

    @cached_property
    def volumes_left_out(self) -> bool:
        """Whether to ignore volumes: the absent kind was unreadable, or the scheduler's result shows that it exists."""
        if not self.absent_storage_kind or self.usage is not None:
            return False
        got_further = bool(self.node or re.match(r"0/\d+ nodes are available: \d", self.recorded_message))
        return self.absent_storage_kind in self.unread or got_further

    @cached_property
    def _unbound(self) -> Json:
        pod = self.pod if is_stored(self.pod) else without_unmade_claims(self.pod, self.target.workload, self.index)
        return {**pod, "spec": {**pod["spec"], "nodeName": node_of(pod) if self.is_pinned else ""}}

    @cached_property
    def probe(self) -> Json:
        """The pod as a scheduler would receive it."""
        pod = self._unbound
        return {**pod, "spec": {**pod["spec"], "volumes": []}} if self.volumes_left_out else pod

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.probe, self.view)

    @cached_property
    def spreads(self) -> list[tuple[Json, Tally]]:
        return [(constraint, Tally(constraint, self.probe, self.view)) for constraint in hard_constraints(self.probe)]

    @cached_property
    def daemon_pods(self) -> list[Json]:
        return daemon_pods(self.index)

    @property
    def is_blocked(self) -> bool:
        """Whether something stops the pod before any filter runs."""
        return bool(self.gates or self.lacks_scheduler or self.refusals)

    @property
    def lacks_a_node(self) -> bool:
        return not self.node and bool(self.view.nodes) and not self.verdict.feasible

    def title_of(self, other: Json) -> str:
        is_same_namespace = namespace_of(other) == namespace_of(self.pod)
        return name_of(other) if is_same_namespace else f"{namespace_of(other)}/{name_of(other)}"
