"""How a step names a resource, and which resources a journal from elsewhere may write."""

from ..kube.kinds import KNOWN_KINDS, Use, kinds_for, known_kind

RESOURCES = {kind.plural: kind for kind in kinds_for(Use.JOURNAL).values()}
_GROUPS = {kind.plural: kind.group for kind in KNOWN_KINDS.values()}
DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io"

# The API server reads these whenever it admits a pod.
ADMISSION_INPUTS = ("runtimeclasses", "limitranges", "priorityclasses")

# Through none of these can the control plane be made to call out, to grant a right or to refuse schedlab's requests.
# The first three have their rules in safety.py.
_HARMLESS = (
    *(DEFINITIONS, "endpoints", "leases.coordination.k8s.io"),
    *("replicationcontrollers", "podtemplates", "controllerrevisions.apps"),
    "certificatesigningrequests.certificates.k8s.io",
    *(f"{plural}.networking.k8s.io" for plural in ("networkpolicies", "ingresses", "ingressclasses")),
    *(f"{plural}.storage.k8s.io" for plural in ("csidrivers", "csistoragecapacities", "volumeattributesclasses")),
    "csinodes",
    *(f"{plural}.resource.k8s.io" for plural in ("deviceclasses", "resourceclaims", "resourceclaimtemplates")),
    "resourceslices.resource.k8s.io",
)
_HARMLESS_SUBRESOURCES = ("scale", "ephemeralcontainers", "finalize")
_KUBERNETES_DOMAINS = (".k8s.io", ".kubernetes.io")
_CUSTOM_IN_THOSE_DOMAINS = ("gateway.networking.k8s.io",)


def resource_name(group: str, plural: str) -> str:
    """As kubectl takes it: `deployments` for a kind with a row in kinds.py, and else `widgets.example.test`."""
    return plural if not group or known_kind(group, plural) else f"{plural}.{group}"


def group_and_plural(resource: str) -> tuple[str, str]:
    if resource in _GROUPS:
        return _GROUPS[resource], resource
    plural, _, group = resource.partition(".")
    return group, plural


def is_custom(group: str) -> bool:
    """It is judged by the name alone, since a journal could otherwise define a kind in a built-in one's place."""
    return group in _CUSTOM_IN_THOSE_DOMAINS or ("." in group and not f".{group}".endswith(_KUBERNETES_DOMAINS))


def anyone_may_write(resource: str, subresource: str = "") -> bool:
    """No component acts on a custom resource, so its status is harmless too."""
    if is_custom(group_and_plural(resource)[0]):
        return True
    return (resource in RESOURCES or resource in _HARMLESS) and subresource in ("", *_HARMLESS_SUBRESOURCES)
