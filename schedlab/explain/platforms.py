"""Taints and labels that a platform sets on its nodes. Editing one does not change the fact that it reports."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from schedlab_clusters.kube.objects import Json, dig, labels_of
from schedlab_clusters.model.scheduling.node_affinity import required_expressions

OS, ARCHITECTURE = "kubernetes.io/os", "kubernetes.io/arch"


class Owned(NamedTuple):
    owner: str
    meaning: str  # says what the taint waits for
    may_be_tolerated: bool = False  # by an ordinary pod that belongs there


def _until_started(agent: str) -> Owned:
    return Owned(agent, "It goes when that has started on the node, so look at its pod there")


_NODE_CONTROLLER = "the node controller"
_SPOT = "The cloud can take the node back at any time"
_REMOVING = "The node is being emptied, and will be removed"
# A key that ends with * stands for all that begin with it.
_TAINTS = {
    "node.cloudprovider.kubernetes.io/uninitialized": Owned(
        "the cloud controller manager",
        "It goes when that has looked the node up in the cloud, so check that it runs and has its credentials",
    ),
    "node.cloudprovider.kubernetes.io/shutdown": Owned("the cloud controller manager", "The machine is switched off"),
    "node.cluster.x-k8s.io/uninitialized": Owned("Cluster API", "It goes when the node has its Machine's labels"),
    "node.kubernetes.io/not-ready": Owned(_NODE_CONTROLLER, "It goes when the kubelet reports Ready"),
    "node.kubernetes.io/unreachable": Owned(_NODE_CONTROLLER, "It goes when the kubelet reports again"),
    "node.kubernetes.io/memory-pressure": Owned(_NODE_CONTROLLER, "It goes some minutes after memory is freed"),
    "node.kubernetes.io/disk-pressure": Owned(_NODE_CONTROLLER, "It goes some minutes after disk space is freed"),
    "node.kubernetes.io/pid-pressure": Owned(_NODE_CONTROLLER, "It goes some minutes after processes have ended"),
    "node.kubernetes.io/network-unavailable": Owned(_NODE_CONTROLLER, "It goes when the node's routes are set up"),
    "node.cilium.io/agent-not-ready": _until_started("Cilium's agent"),
    "ebs.csi.aws.com/agent-not-ready": _until_started("the EBS CSI driver"),
    "efs.csi.aws.com/agent-not-ready": _until_started("the EFS CSI driver"),
    "cni.istio.io/not-ready": _until_started("Istio's CNI agent"),
    "startup-taint.cluster-autoscaler.kubernetes.io/*": _until_started("an agent that prepares new nodes"),
    "karpenter.sh/unregistered": Owned("Karpenter", "It goes when Karpenter has registered the node"),
    "karpenter.sh/disrupt*": Owned("Karpenter", _REMOVING),
    "ToBeDeletedByClusterAutoscaler": Owned("the cluster autoscaler", _REMOVING),
    "aws-node-termination-handler/*": Owned("the AWS node termination handler", _REMOVING),
    "cloud.google.com/impending-node-termination": Owned("GKE", _REMOVING),
    "eks.amazonaws.com/compute-type": Owned(
        "EKS",
        "A Fargate node is made for one pod. A pod gets its own if a Fargate profile selects it when it is created",
    ),
    "virtual-kubelet.io/provider": Owned(
        "a virtual kubelet", "The node is no machine, and runs only some kinds of pod"
    ),
    "sandbox.gke.io/runtime": Owned("GKE", "The node is for pods with runtimeClassName: gvisor"),
    "components.gke.io/gke-managed-components": Owned("GKE", "The node is for GKE's own pods"),
    "CriticalAddonsOnly": Owned("the cluster's installer", "The node is for the cluster's own add-ons"),
    "kubernetes.azure.com/scalesetpriority": Owned("AKS", _SPOT, may_be_tolerated=True),
    "cloud.google.com/gke-spot": Owned("GKE", _SPOT, may_be_tolerated=True),
    "cloud.google.com/gke-preemptible": Owned("GKE", _SPOT, may_be_tolerated=True),
}
_DOMAINS = ("eks.amazonaws.com", "karpenter.sh", "k8s.aws", "kubernetes.azure.com", "cloud.google.com", "gke.io")


def owner_of_taint(key: str) -> Owned | None:
    return next((owned for pattern, owned in _TAINTS.items() if fnmatchcase(key, pattern)), None)


def is_a_platforms(key: str) -> bool:
    domain = key.rpartition("/")[0]
    return domain.endswith(("kubernetes.io", "k8s.io", *_DOMAINS)) and not domain.startswith("node-role.")


def is_about_binaries(key: str) -> bool:
    """An image runs only on the systems and processors that it was built for."""
    return key.removeprefix("beta.") in (OS, ARCHITECTURE, "node.kubernetes.io/windows-build")


def system_of(node: Json) -> str:
    return labels_of(node).get(OS) or dig(node, "status", "nodeInfo", "operatingSystem") or "linux"


def is_for_another_system(pod: Json, node: Json) -> bool:
    """A pod that says nothing about it is taken to be for Linux."""
    if stated := dig(pod, "spec", "os", "name"):
        return bool(stated != system_of(node))
    keys = {*(pod["spec"].get("nodeSelector") or {}), *(expr["key"] for expr in required_expressions(pod))}
    return system_of(node) != "linux" and not any(is_about_binaries(key) and "arch" not in key for key in keys)
