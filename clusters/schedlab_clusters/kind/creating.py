"""Creates a kind cluster whose control plane is configured like the simulator's."""

import json
import subprocess
from pathlib import Path

from ..controlplane.config import (
    AUDIT_LOG,
    AUDIT_MEGABYTES,
    AUDIT_POLICY,
    egress_configuration,
    log_of,
)
from ..controlplane.credentials import TOKENS, kubeconfig, write_credentials
from ..controlplane.run_state import AUTHORITY, SIMULATOR, RunState
from ..controlplane.scheduler_flags import scheduler_flags
from ..errors import SchedlabError
from ..kube.objects import CONTROLLER_MANAGER, Json
from ..model.admission.default_tolerations import EVICTION_SECONDS
from .engine import run
from .shape import Shape

ETCD_PORT = 2378
# A folder inside each node. It is emptied when the node restarts.
NODE_FOLDER = "/run/schedlab"
_RUN_FOLDER = "/schedlab"
_AUTHORITY = "/etc/kubernetes/pki/ca.crt"
_LEASE_SECONDS = 10  # a kubelet renews its lease four times in this
_GRACE_SECONDS = 20
_SYSTEM_PODS = [f"system:serviceaccount:kube-system:{name}" for name in ("kube-proxy", "kindnet", "coredns")]


def create(shape: Shape, folder: Path, state: RunState) -> None:
    write_credentials(folder, state, has_authz_webhook=False)
    # The system's pods write only events. Any other write with one of their tokens is the learner's.
    events = [{"group": group, "resources": ["events"]} for group in ("", "events.k8s.io")]
    ignored = [
        {"level": "None", "users": _SYSTEM_PODS, "resources": events},
        {"level": "None", "userGroups": ["system:nodes"]},
    ]
    files = {
        "audit-policy.json": AUDIT_POLICY | {"rules": [*ignored, *AUDIT_POLICY["rules"]]},
        "egress.json": egress_configuration(f"{NODE_FOLDER}/egress.sock", ["cluster"]),
        "controller-manager.json": inside_kubeconfig(shape, state, CONTROLLER_MANAGER),
        "kind.json": _configuration(shape, folder, state),
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content, indent=1))
    # Made here, so that it is the user's and not root's.
    (folder / AUDIT_LOG).touch()
    with log_of("kind", folder).open("ab") as log:
        command = [*shape.command("create", folder), "--config=kind.json", f"--image={shape.image}"]
        if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log):
            said = log_of("kind", folder).read_text(errors="replace").splitlines()
            errors = [line for line in said if line.startswith(("ERROR", "Command Output"))] or said[-2:]
            raise SchedlabError(
                "\n".join([*(line[:400] for line in errors[:2]), "Look at: schedlab doctor --cluster kind"])
            )
    (folder / AUTHORITY).write_text(run(shape.engine, "exec", shape.containers[0], "cat", _AUTHORITY))


def inside_kubeconfig(shape: Shape, state: RunState, user: str = SIMULATOR) -> Json:
    server = {"server": f"https://{shape.containers[0]}:6443", "certificate-authority": _AUTHORITY}
    return kubeconfig(server, user, {"token": state.tokens[user]})


def _mounted(*folders: str) -> list[Json]:
    return [
        {"name": f"schedlab-{number}", "hostPath": path, "mountPath": path, "pathType": "DirectoryOrCreate"}
        for number, path in enumerate(folders)
    ]


def _configuration(shape: Shape, folder: Path, state: RunState) -> Json:
    api_server = {
        "token-auth-file": f"{_RUN_FOLDER}/{TOKENS}",
        "audit-policy-file": f"{_RUN_FOLDER}/audit-policy.json",
        "audit-log-path": f"{_RUN_FOLDER}/{AUDIT_LOG}",
        "audit-log-maxsize": str(AUDIT_MEGABYTES),
        "egress-selector-config-file": f"{_RUN_FOLDER}/egress.json",
        "event-ttl": "720h",
        "default-not-ready-toleration-seconds": str(EVICTION_SECONDS),
        "default-unreachable-toleration-seconds": str(EVICTION_SECONDS),
    }
    controller_manager = {
        # One user for all controllers, which is how the journal knows their writes.
        "kubeconfig": f"{_RUN_FOLDER}/controller-manager.json",
        "use-service-account-credentials": "false",
        "leader-elect": "false",
        "kube-api-qps": "100",
        "kube-api-burst": "100",
        # A container keeps its range of pod addresses, whichever node it runs as.
        "allocate-node-cidrs": "false",
        "node-monitor-period": "1s",
        "node-monitor-grace-period": f"{_GRACE_SECONDS}s",
        "node-eviction-rate": "10",
        # A workload that is pinned to a node which rejects it makes pods forever.
        "terminated-pod-gc-threshold": "100",
    }
    patches = [
        {
            "kind": "ClusterConfiguration",
            "apiServer": {"extraArgs": api_server, "extraVolumes": _mounted(_RUN_FOLDER, NODE_FOLDER)},
            "controllerManager": {"extraArgs": controller_manager, "extraVolumes": _mounted(_RUN_FOLDER)},
            "scheduler": {"extraArgs": {"leader-elect": "false", **scheduler_flags(Path(state.programs))}},
            # The second address is the node's own loopback, where only the tunnel reaches it.
            "etcd": {
                "local": {
                    "extraArgs": {
                        "listen-client-urls": f"https://127.0.0.1:2379,http://127.0.0.1:{ETCD_PORT}",
                        "unsafe-no-fsync": "true",
                    }
                }
            },
        },
        {"kind": "InitConfiguration", "nodeRegistration": {"name": shape.control_plane}},
        # From 1.35, a kubelet refuses cgroup v1 unless it is told otherwise.
        {"kind": "KubeletConfiguration", "nodeLeaseDurationSeconds": _LEASE_SECONDS, "failCgroupV1": False},
    ]
    control_plane = {"role": "control-plane", "extraMounts": [{"hostPath": str(folder), "containerPath": _RUN_FOLDER}]}
    return {
        "apiVersion": "kind.x-k8s.io/v1alpha4",
        "kind": "Cluster",
        "networking": {"apiServerAddress": "127.0.0.1", "apiServerPort": state.api_port},
        "kubeadmConfigPatches": [json.dumps(patch) for patch in patches],
        "nodes": [control_plane, *({"role": "worker"} for _ in range(shape.workers))],
    }
