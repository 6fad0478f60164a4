"""How a step names a resource, and which resources a journal may write."""

from ..kube.kinds import Use, kinds_for, known_kind

RESOURCES = {kind.plural: kind for kind in kinds_for(Use.JOURNAL).values()}
DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io"

# No program of the control plane acts on these. A definition has its rules in safety.py.
_INERT = (
    DEFINITIONS,
    *(f"{plural}.networking.k8s.io" for plural in ("networkpolicies", "ingresses", "ingressclasses")),
)
_KUBERNETES_DOMAINS = (".k8s.io", ".kubernetes.io")
_CUSTOM_IN_THOSE_DOMAINS = ("gateway.networking.k8s.io",)


def resource_name(group: str, plural: str) -> str:
    """As kubectl takes it: `deployments` for a kind with a row in kinds.py, and else `widgets.example.test`."""
    return plural if not group or known_kind(group, plural) else f"{plural}.{group}"


def group_and_plural(resource: str) -> tuple[str, str]:
    if resource in RESOURCES:
        return RESOURCES[resource].group, resource
    plural, _, group = resource.partition(".")
    return group, plural


def is_custom(group: str) -> bool:
    """It is judged by the name alone, since a journal could otherwise define a kind in a built-in one's place."""
    return group in _CUSTOM_IN_THOSE_DOMAINS or ("." in group and not f".{group}".endswith(_KUBERNETES_DOMAINS))


def may_be_written(resource: str) -> bool:
    return resource in RESOURCES or resource in _INERT or is_custom(group_and_plural(resource)[0])
