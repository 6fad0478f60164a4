"""Resource kinds, and what schedlab uses each built-in one for. A kind with no row here is found by discovery."""

from dataclasses import dataclass
from enum import Flag, auto

from .objects import Json


class Use(Flag):
    # It is read into each snapshot, where the grader and the panel see it.
    SNAPSHOT = auto()
    # It is not watched, and is added to a snapshot only for a lab whose checks ask for it.
    ON_REQUEST = auto()
    # A scenario's checks can name it. Its names must be ones that an author can know, and it needs one of those two.
    CHECKS = auto()
    # A stranger's journal may write it. So a kind that can make the control plane call out (webhooks, APIServices)
    # must not have this use, and one that grants rights or holds addresses needs its rules in journal/safety.py.
    JOURNAL = auto()
    # `explain` reads it from a dump or a context.
    EXPLAIN = auto()
    # A twin has it, besides all that `explain` reads.
    TWIN = auto()

    GRADED = SNAPSHOT | CHECKS | JOURNAL
    GRADED_ON_REQUEST = ON_REQUEST | CHECKS | JOURNAL


@dataclass(frozen=True)
class Kind:
    name: str
    api_version: str
    plural: str
    uses: Use
    is_namespaced: bool = True
    # Only discovery gives these two.
    other_names: tuple[str, ...] = ()
    has_status: bool = False  # as a subresource

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def qualified_name(self) -> str:
        return kind_of({"apiVersion": self.api_version, "kind": self.name})

    def is_called(self, word: str) -> bool:
        """Whether kubectl would take the word for it: widget, widgets, a short name, or widgets.example.test."""
        name, _, group = word.lower().partition(".")
        return name in (self.name.lower(), self.plural, *self.other_names) and group in ("", self.group)

    def path(self, namespace: str | None = None) -> str:
        """The API path of its collection: in one namespace, or in all of them."""
        scope = f"/namespaces/{namespace}" if namespace and self.is_namespaced else ""
        return f"/{'apis' if self.group else 'api'}/{self.api_version}{scope}/{self.plural}"


_ALL = Use.GRADED | Use.EXPLAIN
_RBAC = "rbac.authorization.k8s.io/v1"

# Kinds are read in this order. Owners come before what they own, so that a reading is never older about a pod than
# about its controller.
_KINDS = (
    Kind("CronJob", "batch/v1", "cronjobs", Use.GRADED_ON_REQUEST),
    Kind("Deployment", "apps/v1", "deployments", _ALL),
    Kind("StatefulSet", "apps/v1", "statefulsets", _ALL),
    Kind("DaemonSet", "apps/v1", "daemonsets", _ALL),
    Kind("Job", "batch/v1", "jobs", _ALL),
    Kind("ReplicaSet", "apps/v1", "replicasets", Use.SNAPSHOT | Use.JOURNAL | Use.EXPLAIN),
    Kind("HorizontalPodAutoscaler", "autoscaling/v2", "horizontalpodautoscalers", Use.GRADED),
    Kind("ConfigMap", "v1", "configmaps", Use.GRADED),
    Kind("Secret", "v1", "secrets", Use.GRADED_ON_REQUEST),
    Kind("Service", "v1", "services", Use.GRADED | Use.TWIN),
    Kind("ServiceAccount", "v1", "serviceaccounts", Use.GRADED_ON_REQUEST),
    Kind("EndpointSlice", "discovery.k8s.io/v1", "endpointslices", Use.GRADED_ON_REQUEST),
    Kind("Role", _RBAC, "roles", Use.GRADED_ON_REQUEST),
    Kind("RoleBinding", _RBAC, "rolebindings", Use.GRADED_ON_REQUEST),
    Kind("ClusterRole", _RBAC, "clusterroles", Use.GRADED_ON_REQUEST, is_namespaced=False),
    Kind("ClusterRoleBinding", _RBAC, "clusterrolebindings", Use.GRADED_ON_REQUEST, is_namespaced=False),
    Kind("Namespace", "v1", "namespaces", _ALL, is_namespaced=False),
    Kind("ResourceQuota", "v1", "resourcequotas", _ALL),
    Kind("LimitRange", "v1", "limitranges", _ALL),
    Kind("PriorityClass", "scheduling.k8s.io/v1", "priorityclasses", _ALL, is_namespaced=False),
    Kind("RuntimeClass", "node.k8s.io/v1", "runtimeclasses", _ALL, is_namespaced=False),
    Kind("PodDisruptionBudget", "policy/v1", "poddisruptionbudgets", Use.GRADED | Use.TWIN),
    Kind("StorageClass", "storage.k8s.io/v1", "storageclasses", _ALL, is_namespaced=False),
    Kind("PersistentVolume", "v1", "persistentvolumes", _ALL, is_namespaced=False),
    Kind("PersistentVolumeClaim", "v1", "persistentvolumeclaims", _ALL),
    Kind("CSINode", "storage.k8s.io/v1", "csinodes", Use.EXPLAIN, is_namespaced=False),
    Kind("Node", "v1", "nodes", _ALL, is_namespaced=False),
    Kind("Pod", "v1", "pods", _ALL),
    Kind("Event", "v1", "events", Use.SNAPSHOT | Use.EXPLAIN),
)
_BY_RESOURCE = {(kind.group, kind.plural): kind for kind in _KINDS}
KNOWN_KINDS = {kind.name: kind for kind in _KINDS}


def kind_of(obj: Json) -> str:
    """Return a name that no other kind has, for an object or a reference: Service, or Service.example.test.

    The group is left out for the kinds above, and where it has no dot, which every custom group must have.
    """
    name, group = str(obj.get("kind", "")), str(obj.get("apiVersion") or "").rpartition("/")[0]
    is_plain = "." not in group or (name in KNOWN_KINDS and KNOWN_KINDS[name].group == group)
    return name if is_plain or "." in name else f"{name}.{group}"


def known_kind(group: str, plural: str) -> Kind | None:
    return _BY_RESOURCE.get((group, plural))


def kinds_for(use: Use) -> dict[str, Kind]:
    return {kind.name: kind for kind in _KINDS if use & kind.uses}
