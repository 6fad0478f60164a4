"""A volume with a zone or region label serves only the nodes there."""

from collections.abc import Iterator

from ...kube.objects import ZONE, Json, labels_of, name_of, namespace_of
from ...kube.selectors import label_text
from .claims import claim_names, volume_name
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView

_REGION = "topology.kubernetes.io/region"
# Each label, and the one that may replace it on a node.
_LABELS = {
    "failure-domain.beta.kubernetes.io/zone": ZONE,
    "failure-domain.beta.kubernetes.io/region": _REGION,
    ZONE: ZONE,
    _REGION: _REGION,
}


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    claims = [view.claims.get((namespace_of(pod), name)) for name, ephemeral in claim_names(pod) if not ephemeral]
    volumes = {volume_name(c): view.volumes.get(volume_name(c)) for c in claims if c and volume_name(c)}
    places = [
        (name_of(volume), key, labels_of(volume)[key].split("__"))
        for volume in filter(None, volumes.values())
        for key in _LABELS
        if labels_of(volume).get(key)
    ]

    def test(node: NodeView) -> Iterator[Rejection]:
        for name in (name for name, volume in volumes.items() if volume is None):
            reason = f'persistentvolume "{name}" not found'
            yield Rejection("VolumeZone", reason, f"volume {name} does not exist", whole_pod=True)
        # A node with none of the labels is taken to be in a cluster of one zone.
        for name, key, values in () if node.labels.keys().isdisjoint(_LABELS) else places:
            on_node = key if key in node.labels else _LABELS[key]
            if node.labels.get(on_node) not in values:
                detail = f"volume {name} is in {' and '.join(values)}, has {label_text(on_node, node.labels)}"
                yield Rejection("VolumeZone", "node(s) had no available volume zone", detail)

    return test
