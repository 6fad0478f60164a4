"""Which writes to RBAC, EndpointSlices and definitions of kinds a replay refuses. A journal may be a stranger's.

Each function returns the reason, or None. docs/journal.md says why these rules are enough.
"""

from ipaddress import IPv4Address, IPv4Network

from ..kube import rbac
from ..kube.kinds import Kind
from ..kube.objects import Json, dig, items, labels_of
from .resources import DEFINITIONS, is_custom, resource_name

_SYSTEM_NAMESPACES = ("kube-system", "kube-public", "kube-node-lease", "local-path-storage")
# Of the roles, bindings, users and groups that Kubernetes, kubeadm, kind and schedlab bring.
_RESERVED_PREFIXES = ("system:", "kubeadm:", "schedlab:", "local-path-provisioner")
_BUILT_IN = ("cluster-admin", "admin", "edit", "view", "kindnet")
_OWN_USERS = ("kubernetes-admin", "kubernetes-super-admin", "kube-apiserver-kubelet-client")
_API_SERVICE = ("default", "kubernetes")
_POD_NETWORK = IPv4Network("10.244.0.0/16")


def unsafe_target(kind: Kind, namespace: str, name: str) -> str | None:
    """Judges every write, a deletion too, by the object that it is aimed at."""
    if kind.group != rbac.GROUP and kind.qualified_name != "EndpointSlice":
        return None
    if kind.is_namespaced and namespace in _SYSTEM_NAMESPACES:
        return f"a journal may not write {kind.plural} in {namespace}"
    if not kind.is_namespaced and (name.startswith(_RESERVED_PREFIXES) or name in _BUILT_IN):
        return f"a journal may not write a {kind.name} whose name is reserved for the cluster's own"
    if kind.qualified_name == "EndpointSlice" and (namespace, name) == _API_SERVICE:
        return "a journal may not write the endpoints of the API server"
    return None


def unsafe_content(kind: Kind, namespace: str, wanted: Json, current: Json) -> str | None:
    """Judges the whole object that would be written, so that no series of patches can build a refused one."""
    if resource_name(kind.group, kind.plural) == DEFINITIONS:
        if not is_custom(str(dig(wanted, "spec", "group"))):
            return "a journal may not define a kind in one of Kubernetes' own groups"
        if dig(wanted, "spec", "conversion", "strategy") not in (None, "None"):
            return "a journal may not define a conversion webhook"
    if kind.qualified_name in rbac.BINDINGS:
        home = namespace if kind.is_namespaced else ""
        if any(map(_includes_a_component, rbac.subjects_of(wanted, home) - rbac.subjects_of(current, home))):
            return "a journal may not grant rights to the cluster's own components, or to a group that includes them"
    if kind.qualified_name == "EndpointSlice":
        if (namespace, labels_of(wanted).get("kubernetes.io/service-name")) == _API_SERVICE:
            return "a journal may not write the endpoints of the API server"
        addresses = (address for endpoint in items(wanted, "endpoints") for address in items(endpoint, "addresses"))
        if wanted.get("addressType") != "IPv4" or not all(map(_is_a_pods, addresses)):
            return f"a journal may list only addresses of the pod network, {_POD_NETWORK}"
    return None


def _includes_a_component(subject: rbac.Subject) -> bool:
    if subject.namespace:
        return subject.namespace in _SYSTEM_NAMESPACES
    return subject.name.startswith(_RESERVED_PREFIXES) or subject.name in _OWN_USERS


def _is_a_pods(address: object) -> bool:
    try:
        return IPv4Address(str(address)) in _POD_NETWORK
    except ValueError:
        return False
