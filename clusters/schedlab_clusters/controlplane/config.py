"""What every back end's control plane is set up with: sockets, timers, the audit policy and the egress tunnel."""

from collections.abc import Sequence
from pathlib import Path

from ..kube.objects import CONTROLLER_MANAGER, SCHEDULER, Json
from .run_state import SIMULATOR

ETCD_SOCKET = "etcd.sock:0"
EGRESS_SOCKET = "egress.sock"
AUTHZ_HOST = "authz.invalid"
FENCE = "the-lab-is-closing.schedlab.test"
AUDIT_LOG = "audit.log"
# Its reader keeps a position in the file, so it must never be rotated, as by default it is after 100 MB.
AUDIT_MEGABYTES = 10**6
GRACE_SECONDS = 4
START_SECONDS = 90

_WRITES = ["create", "update", "patch", "delete", "deletecollection"]
AUDIT_POLICY: Json = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived", "ResponseStarted"],
    "omitManagedFields": True,
    "rules": [
        {"level": "Request", "users": [SCHEDULER], "resources": [{"resources": ["pods/binding"]}]},
        {
            "level": "Metadata",
            "users": [SCHEDULER, CONTROLLER_MANAGER],
            "verbs": ["delete"],
            "resources": [{"resources": ["pods"]}],
        },
        {
            "level": "RequestResponse",
            "users": [CONTROLLER_MANAGER],
            "verbs": ["update"],
            "resources": [{"group": "apps", "resources": ["*/scale"]}],
        },
        {
            "level": "RequestResponse",
            "users": [CONTROLLER_MANAGER],
            "verbs": ["create", "delete"],
            "resources": [{"group": "batch", "resources": ["jobs"]}],
        },
        {"level": "None", "users": [SIMULATOR, SCHEDULER, CONTROLLER_MANAGER, "system:apiserver"]},
        {"level": "RequestResponse", "verbs": _WRITES, "omitManagedFields": False},
    ],
}


def egress_configuration(socket_path: str, kinds: Sequence[str]) -> Json:
    """Whatever the API server would dial goes to this socket, so no simulated address is ever dialled."""
    tunnel = {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": socket_path}}}
    return {
        "apiVersion": "apiserver.k8s.io/v1beta1",
        "kind": "EgressSelectorConfiguration",
        "egressSelections": [{"name": name, "connection": tunnel} for name in kinds],
    }


def log_of(program: str, folder: Path) -> Path:
    return folder / f"{program}.log"
