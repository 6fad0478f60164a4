"""The files that kubeadm leaves on a machine, as far as the simulator reads them. A folder's path ends with a slash."""

import json
from dataclasses import dataclass

import yaml

from ...kube.objects import Json
from ...kube.quantity import amount
from ...layout import Machine

MANIFESTS = "/etc/kubernetes/manifests/"
CA_FILE = "/etc/kubernetes/pki/ca.crt"
CNI_FOLDER = "/etc/cni/net.d/"
KUBELET = "/usr/bin/kubelet"
KUBELET_UNIT = "/usr/lib/systemd/system/kubelet.service"
RUNTIME_SOCKET = "/run/containerd/containerd.sock"
SCHEDULER, CONTROLLER_MANAGER = "kube-scheduler", "kube-controller-manager"
PROGRAM = "(A program. The simulator does not have its content.)\n"
_CLIENT_FILE = "/var/lib/kubelet/pki/kubelet-client-current.pem"
_PKI = "/etc/kubernetes/pki"
_REQUESTS = {
    "etcd": {"cpu": "100m", "memory": "100Mi"},
    "kube-apiserver": {"cpu": "250m"},
    CONTROLLER_MANAGER: {"cpu": "200m"},
    SCHEDULER: {"cpu": "100m"},
}
COMPONENTS = tuple(_REQUESTS)
_NETWORK = {
    "cniVersion": "0.3.1",
    "name": "kindnet",
    "plugins": [
        {"type": "ptp", "ipam": {"type": "host-local"}},
        {"type": "portmap", "capabilities": {"portMappings": True}},
    ],
}
_UNIT = """[Unit]
Description=kubelet: The Kubernetes Node Agent
Wants=network-online.target
After=network-online.target

[Service]
ExecStart=/usr/bin/kubelet
Restart=always
StartLimitInterval=0
RestartSec=10

[Install]
WantedBy=multi-user.target
"""
_DROP_IN = """[Service]
Environment="KUBELET_KUBECONFIG_ARGS=--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
--kubeconfig=/etc/kubernetes/kubelet.conf"
Environment="KUBELET_CONFIG_ARGS=--config=/var/lib/kubelet/config.yaml"
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/default/kubelet
ExecStart=
ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
"""


@dataclass(frozen=True)
class Site:
    """Where a machine stands in its cluster."""

    machine: Machine
    release: str
    api_hosts: tuple[str, ...]  # the names and addresses under which it reaches the API server, the usual one first

    @property
    def kubelet_user(self) -> str:
        return f"system:node:{self.machine.name}"


def certificate(subject: str) -> str:
    return f"-----BEGIN CERTIFICATE-----\n(simulated, for {subject})\n-----END CERTIFICATE-----\n"


CA = certificate("the cluster's CA")
_KEY = "(A private key. The simulator does not have its content.)\n"


def credential_data(user: str) -> str:
    return f"(simulated, for {user})"


def stock_files(site: Site) -> dict[str, str]:
    folders = ("/tmp/", "/root/", "/home/learner/", "/etc/systemd/system/", MANIFESTS)
    own_certificate = {"client-certificate": _CLIENT_FILE, "client-key": _CLIENT_FILE}
    files = dict.fromkeys(folders, "") | {
        KUBELET: PROGRAM,
        KUBELET_UNIT: _UNIT,
        f"{KUBELET_UNIT}.d/10-kubeadm.conf": _DROP_IN,
        "/etc/default/kubelet": "KUBELET_EXTRA_ARGS=\n",
        "/var/lib/kubelet/kubeadm-flags.env": 'KUBELET_KUBEADM_ARGS=""\n',
        "/var/lib/kubelet/config.yaml": yaml.safe_dump(_kubelet_config(site.machine)),
        "/etc/kubernetes/kubelet.conf": _kubeconfig(site, site.kubelet_user, own_certificate),
        _CLIENT_FILE: certificate(site.kubelet_user),
        CA_FILE: CA,
        "/etc/hostname": f"{site.machine.name}\n",
        "/etc/hosts": f"127.0.0.1\tlocalhost\n127.0.1.1\t{site.machine.name}\n",
        "/etc/os-release": 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\nID=debian\nVERSION_ID="12"\n',
        f"{CNI_FOLDER}10-kindnet.conflist": json.dumps(_NETWORK, indent=2) + "\n",
    }
    if site.machine.control_plane:
        files |= {f"{_PKI}/ca.key": _KEY, f"{_PKI}/sa.key": _KEY, f"{_PKI}/sa.pub": "(A public key.)\n"}
        files |= {f"{_PKI}/apiserver.crt": certificate("kube-apiserver"), f"{_PKI}/apiserver.key": _KEY}
        for name in COMPONENTS:
            files[manifest_path(name)] = yaml.safe_dump(component_manifest(name, site.release))
        for name in (SCHEDULER, CONTROLLER_MANAGER):
            data = dict.fromkeys(("client-certificate-data", "client-key-data"), credential_data(f"system:{name}"))
            files[_kubeconfig_path(name)] = _kubeconfig(site, f"system:{name}", data)
    return files


def manifest_path(component: str) -> str:
    return f"{MANIFESTS}{component}.yaml"


def _kubeconfig_path(component: str) -> str:
    return f"/etc/kubernetes/{component.removeprefix('kube-')}.conf"


def _kubelet_config(machine: Machine) -> Json:
    reserved = {name: size for name, size in machine.reserved if amount(name, size)}
    return {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "authentication": {
            "anonymous": {"enabled": False},
            "webhook": {"cacheTTL": "0s", "enabled": True},
            "x509": {"clientCAFile": CA_FILE},
        },
        "authorization": {"mode": "Webhook"},
        "cgroupDriver": "systemd",
        "clusterDNS": ["10.96.0.10"],
        "clusterDomain": "cluster.local",
        "containerRuntimeEndpoint": f"unix://{RUNTIME_SOCKET}",
        "fileCheckFrequency": "0s",
        "healthzBindAddress": "127.0.0.1",
        "healthzPort": 10248,
        "maxPods": machine.pods,
        "nodeStatusUpdateFrequency": "0s",
        "rotateCertificates": True,
        "staticPodPath": MANIFESTS.rstrip("/"),
        "syncFrequency": "0s",
        **({"systemReserved": reserved} if reserved else {}),
    }


def _kubeconfig(site: Site, user: str, credentials: Json) -> str:
    cluster = {"certificate-authority-data": credential_data("the CA"), "server": f"https://{site.api_hosts[0]}:6443"}
    context = f"{user}@kubernetes"
    return yaml.safe_dump(
        {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "kubernetes", "cluster": cluster}],
            "users": [{"name": user, "user": credentials}],
            "contexts": [{"name": context, "context": {"cluster": "kubernetes", "user": user}}],
            "current-context": context,
        }
    )


def component_flags(name: str) -> dict[str, str]:
    own = _kubeconfig_path(name)
    client = dict.fromkeys(("authentication-kubeconfig", "authorization-kubeconfig", "kubeconfig"), own)
    client |= {"bind-address": "127.0.0.1", "leader-elect": "true"}
    return {
        "etcd": {"data-dir": "/var/lib/etcd", "listen-client-urls": "https://127.0.0.1:2379"},
        "kube-apiserver": {
            "authorization-mode": "Node,RBAC",
            "client-ca-file": CA_FILE,
            "etcd-servers": "https://127.0.0.1:2379",
            "secure-port": "6443",
            "service-account-key-file": f"{_PKI}/sa.pub",
            "service-cluster-ip-range": "10.96.0.0/16",
        },
        CONTROLLER_MANAGER: client
        | dict.fromkeys(("client-ca-file", "cluster-signing-cert-file", "root-ca-file"), CA_FILE)
        | {"cluster-signing-key-file": f"{_PKI}/ca.key", "service-account-private-key-file": f"{_PKI}/sa.key"},
        SCHEDULER: client,
    }[name]


def component_manifest(name: str, release: str) -> Json:
    volumes = {
        "etcd-data": ("/var/lib/etcd", "DirectoryOrCreate", ["etcd"]),
        "k8s-certs": (_PKI, "DirectoryOrCreate", ["kube-apiserver", CONTROLLER_MANAGER]),
        "kubeconfig": (_kubeconfig_path(name), "FileOrCreate", [SCHEDULER, CONTROLLER_MANAGER]),
    }
    own = [(volume, path, kind) for volume, (path, kind, users) in volumes.items() if name in users]
    container = {
        "name": name,
        "image": f"registry.k8s.io/{name}:{'3.6.5-0' if name == 'etcd' else release}",
        "command": [name, *(f"--{flag}={value}" for flag, value in sorted(component_flags(name).items()))],
        "resources": {"requests": dict(_REQUESTS[name])},
        "volumeMounts": [{"name": volume, "mountPath": path, "readOnly": name != "etcd"} for volume, path, _ in own],
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": "kube-system", "labels": {"component": name, "tier": "control-plane"}},
        "spec": {
            "hostNetwork": True,
            "priorityClassName": "system-node-critical",
            "containers": [container],
            "volumes": [{"name": volume, "hostPath": {"path": path, "type": kind}} for volume, path, kind in own],
        },
    }
