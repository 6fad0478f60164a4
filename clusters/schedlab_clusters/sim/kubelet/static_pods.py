"""The control plane's mirror pods, as kubeadm sizes them."""

from ...objects import MIRROR_POD, Json, name_of, uid_of

_REQUESTS = {
    "etcd": {"cpu": "100m", "memory": "100Mi"},
    "kube-apiserver": {"cpu": "250m"},
    "kube-controller-manager": {"cpu": "200m"},
    "kube-scheduler": {"cpu": "100m"},
}
COMPONENTS = tuple(_REQUESTS)


def mirror_pod(component: str, node: Json, release: str) -> Json:
    owner = {"apiVersion": "v1", "kind": "Node", "name": name_of(node), "uid": uid_of(node), "controller": True}
    image = f"registry.k8s.io/{component}:{'3.6.5-0' if component == 'etcd' else release}"
    return {
        "metadata": {
            "name": f"{component}-{name_of(node)}",
            "labels": {"component": component, "tier": "control-plane"},
            "annotations": {MIRROR_POD: component, "kubernetes.io/config.source": "file"},
            "ownerReferences": [owner],
        },
        "spec": {
            "nodeName": name_of(node),
            "hostNetwork": True,
            "priorityClassName": "system-node-critical",
            "tolerations": [{"operator": "Exists", "effect": "NoExecute"}],
            "containers": [{"name": component, "image": image, "resources": {"requests": _REQUESTS[component]}}],
        },
    }
