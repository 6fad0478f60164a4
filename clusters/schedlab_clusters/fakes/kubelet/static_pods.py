"""Mirror pods, and the control plane's own static pods as kubeadm sizes them."""

from ...kube.objects import MIRROR_POD, Json, annotations_of, items, labels_of, name_of, uid_of

_REQUESTS = {
    "etcd": {"cpu": "100m", "memory": "100Mi"},
    "kube-apiserver": {"cpu": "250m"},
    "kube-controller-manager": {"cpu": "200m"},
    "kube-scheduler": {"cpu": "100m"},
}
COMPONENTS = tuple(_REQUESTS)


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


def mirror_pod(component: str, node: Json, release: str) -> Json:
    image = f"registry.k8s.io/{component}:{'3.6.5-0' if component == 'etcd' else release}"
    manifest = {
        "metadata": {"name": component, "labels": {"component": component, "tier": "control-plane"}},
        "spec": {
            "hostNetwork": True,
            "priorityClassName": "system-node-critical",
            "containers": [{"name": component, "image": image, "resources": {"requests": _REQUESTS[component]}}],
        },
    }
    return mirror_of(manifest, node, component)
