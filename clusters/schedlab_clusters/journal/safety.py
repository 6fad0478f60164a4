"""Which writes a replay refuses in a journal from elsewhere, which may be a stranger's.

Each function returns the reason, or None. docs/journal.md says why these rules are enough.
"""

from collections.abc import Iterator
from copy import deepcopy
from ipaddress import IPv4Address, IPv4Network

from ..kube import rbac
from ..kube.kinds import Kind
from ..kube.objects import Json, dig, items, labels_of
from ..kube.templates import WITH_A_POD_SPEC, containers_of, template_of
from .resources import DEFINITIONS, anyone_may_write, is_custom, resource_name
from .sharing import has_no_new_values

_SYSTEM_NAMESPACES = ("kube-system", "kube-public", "kube-node-lease", "local-path-storage")
# Of the roles, bindings, users and groups that Kubernetes, kubeadm, kind and schedlab bring.
_RESERVED_PREFIXES = ("system:", "kubeadm:", "schedlab:", "local-path-provisioner")
_BUILT_IN = ("cluster-admin", "admin", "edit", "view", "kindnet")
_OWN_USERS = ("kubernetes-admin", "kubernetes-super-admin", "kube-apiserver-kubelet-client")
_API_SERVICE = ("default", "kubernetes")
_POD_NETWORK = IPv4Network("10.244.0.0/16")
_WITH_ADDRESSES = ("endpointslices", "endpoints")
_RBAC = ("roles", "rolebindings", "clusterroles", "clusterrolebindings")
_NOT_IN_SYSTEM_NAMESPACES = (*_RBAC, *_WITH_ADDRESSES, "leases.coordination.k8s.io")
# These say where a pod runs and what room it has, and nothing of what it does there.
_PLACEMENT = (
    *("nodeName", "nodeSelector", "affinity", "tolerations", "topologySpreadConstraints", "schedulingGates"),
    *("schedulerName", "priorityClassName", "priority", "preemptionPolicy", "terminationGracePeriodSeconds"),
)
# No container reads these, and they choose no program, file or address for one.
_SAFE_BESIDE_CONTAINERS = (
    *("nodes", "namespaces", "resourcequotas", "limitranges", "priorityclasses", "serviceaccounts"),
    *("poddisruptionbudgets", "horizontalpodautoscalers", "networkpolicies.networking.k8s.io"),
    *_RBAC,
    *_WITH_ADDRESSES,
)


def is_a_rule(reason: str) -> bool:
    """Whether a step was skipped for being refused, and not for being impossible."""
    return reason.startswith(("a journal may", "on kind, a journal"))


def has_rules(resource: str, subresource: str) -> bool:
    """Whether, on the simulator, it matters whose journal a write is in."""
    is_judged = resource in (*_NOT_IN_SYSTEM_NAMESPACES, DEFINITIONS, "secrets")
    return is_judged or not anyone_may_write(resource, subresource)


def unsafe_target(kind: Kind, namespace: str, name: str) -> str | None:
    """Judges every write, a deletion too, by the object that it is aimed at."""
    resource = resource_name(kind.group, kind.plural)
    if resource in _NOT_IN_SYSTEM_NAMESPACES and kind.is_namespaced and namespace in _SYSTEM_NAMESPACES:
        return f"a journal may not write {kind.plural} in {namespace}"
    if resource in _RBAC and not kind.is_namespaced and (name.startswith(_RESERVED_PREFIXES) or name in _BUILT_IN):
        return f"a journal may not write a {kind.name} whose name is reserved for the cluster's own"
    if resource in _WITH_ADDRESSES and (namespace, name) == _API_SERVICE:
        return "a journal may not write the endpoints of the API server"
    return None


def unsafe_content(kind: Kind, namespace: str, wanted: Json, current: Json) -> str | None:
    """Judges the whole object that would be written, so that no series of patches can build a refused one."""
    resource = resource_name(kind.group, kind.plural)
    if resource == DEFINITIONS:
        if not is_custom(str(dig(wanted, "spec", "group"))):
            return "a journal may not define a kind in one of Kubernetes' own groups"
        if dig(wanted, "spec", "conversion", "strategy") not in (None, "None"):
            return "a journal may not define a conversion webhook"
    if kind.qualified_name in rbac.BINDINGS:
        home = namespace if kind.is_namespaced else ""
        if any(map(_includes_a_component, rbac.subjects_of(wanted, home) - rbac.subjects_of(current, home))):
            return "a journal may not grant rights to the cluster's own components, or to a group that includes them"
    if resource in _WITH_ADDRESSES:
        if (namespace, labels_of(wanted).get("kubernetes.io/service-name")) == _API_SERVICE:
            return "a journal may not write the endpoints of the API server"
        is_ipv4 = resource == "endpoints" or wanted.get("addressType") == "IPv4"
        if not is_ipv4 or not all(map(_is_a_pods, _addresses_in(wanted))):
            return f"a journal may list only addresses of the pod network, {_POD_NETWORK}"
    return None


def unsafe_beside_containers(kind: Kind, wanted: Json, current: Json) -> str | None:
    """Where containers really run, they have a network, and can take their node's files and any account's rights."""
    resource = resource_name(kind.group, kind.plural)
    if resource in _SAFE_BESIDE_CONTAINERS or resource == DEFINITIONS or is_custom(kind.group):
        return None
    if resource == "secrets" and has_no_new_values(wanted, current):
        return None
    if resource == "services" and not (dig(wanted, "spec", "externalName") or dig(wanted, "spec", "externalIPs")):
        return None
    if kind.name in WITH_A_POD_SPEC and current and _program_of(wanted) == _program_of(current):
        return None
    return "on kind, a journal from elsewhere may not choose what containers run, read or reach. Use: --cluster sim"


def _program_of(obj: Json) -> Json:
    spec = deepcopy({key: value for key, value in template_of(obj)["spec"].items() if value and key not in _PLACEMENT})
    for container in containers_of(spec):
        container.pop("resources", None)
    return spec


def _includes_a_component(subject: rbac.Subject) -> bool:
    if subject.namespace:
        return subject.namespace in _SYSTEM_NAMESPACES
    return subject.name.startswith(_RESERVED_PREFIXES) or subject.name in _OWN_USERS


def _addresses_in(obj: Json) -> Iterator[object]:
    """Of an EndpointSlice, or of Endpoints."""
    for endpoint in items(obj, "endpoints"):
        yield from items(endpoint, "addresses")
    for subset in items(obj, "subsets"):
        yield from (address["ip"] for address in (*items(subset, "addresses"), *items(subset, "notReadyAddresses")))


def _is_a_pods(address: object) -> bool:
    try:
        return IPv4Address(str(address)) in _POD_NETWORK
    except ValueError:
        return False
