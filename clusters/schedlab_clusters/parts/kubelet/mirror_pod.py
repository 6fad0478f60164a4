"""The mirror pod, through which a kubelet shows a static pod in the API server."""

from ...kube.objects import MIRROR_POD, Json, annotations_of, items, labels_of, name_of, uid_of


def mirror_of(manifest: Json, node: Json, identity: str) -> Json:
    """What a kubelet tells the API server about a static pod."""
    metadata, spec = manifest["metadata"], manifest["spec"]
    owner = {"apiVersion": "v1", "kind": "Node", "name": name_of(node), "uid": uid_of(node), "controller": True}
    return {
        "metadata": {
            "name": f"{metadata['name']}-{name_of(node)}",
            "labels": labels_of(manifest),
            "annotations": annotations_of(manifest) | {MIRROR_POD: identity, "kubernetes.io/config.source": "file"},
            "ownerReferences": [owner],
        },
        "spec": {
            **spec,
            "nodeName": name_of(node),
            "tolerations": [*items(spec, "tolerations"), {"operator": "Exists", "effect": "NoExecute"}],
        },
    }
