"""The simulator's four real programs: their command lines, their configuration files and their processes.

Each runs in the run folder, and names its sockets by relative paths, since a socket's path has a short limit.
Every start waits for this module's imports, so they are few.
"""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..controlplane.config import (
    AUDIT_LOG,
    AUDIT_MEGABYTES,
    AUDIT_POLICY,
    AUTHZ_HOST,
    EGRESS_SOCKET,
    ETCD_SOCKET,
    GRACE_SECONDS,
    egress_configuration,
    log_of,
)
from ..controlplane.credentials import ACCOUNT_KEY, TOKENS, kubeconfig, kubeconfig_of, write_credentials
from ..controlplane.run_state import CERTIFICATE, PRIVATE_KEY, RunState
from ..errors import ClusterUnavailable
from ..kube.objects import CONTROLLER_MANAGER, SCHEDULER, Json
from ..model.admission.default_tolerations import EVICTION_SECONDS

_CLIENT_FLAGS = ["--leader-elect=false", "--secure-port=0", "--kube-api-qps=2000", "--kube-api-burst=2000"]


def _commands(state: RunState) -> dict[str, list[str]]:
    return {
        "etcd": [
            "--data-dir=etcd",
            f"--listen-client-urls=unix://{ETCD_SOCKET}",
            f"--advertise-client-urls=unix://{ETCD_SOCKET}",
            "--listen-peer-urls=unix://peer.sock:0",
            "--initial-advertise-peer-urls=unix://peer.sock:0",
            "--initial-cluster=default=unix://peer.sock:0",
            "--heartbeat-interval=40",
            "--election-timeout=200",
            "--unsafe-no-fsync",
            "--snapshot-count=5000",
            "--logger=zap",
        ],
        "kube-apiserver": [
            f"--etcd-servers=unix://{ETCD_SOCKET}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={state.api_port}",
            "--endpoint-reconciler-type=none",
            f"--tls-cert-file={CERTIFICATE}",
            f"--tls-private-key-file={PRIVATE_KEY}",
            f"--token-auth-file={TOKENS}",
            "--anonymous-auth=false",
            "--authorization-config=authorization.json",
            "--egress-selector-config-file=egress.json",
            "--kubelet-preferred-address-types=InternalIP",
            "--audit-policy-file=audit-policy.json",
            f"--audit-log-path={AUDIT_LOG}",
            f"--audit-log-maxsize={AUDIT_MEGABYTES}",
            "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
            f"--service-account-key-file={ACCOUNT_KEY}",
            f"--service-account-signing-key-file={ACCOUNT_KEY}",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged=true",
            "--enable-priority-and-fairness=false",
            "--max-requests-inflight=0",
            "--max-mutating-requests-inflight=0",
            "--event-ttl=720h",
            f"--default-not-ready-toleration-seconds={EVICTION_SECONDS}",
            f"--default-unreachable-toleration-seconds={EVICTION_SECONDS}",
            "--profiling=false",
            # It would turn kubectl's WebSocket into SPDY, which the simulated kubelets do not speak.
            "--feature-gates=TranslateStreamCloseWebsocketRequests=false",
            # To answer `kubectl get cs`, it would dial two fixed ports on this computer, outside the egress tunnel.
            "--runtime-config=/v1/componentstatuses=false",
        ],
        "kube-scheduler": ["--kubeconfig=scheduler.json", *_CLIENT_FLAGS],
        "kube-controller-manager": [
            "--kubeconfig=controller-manager.json",
            *_CLIENT_FLAGS,
            f"--root-ca-file={CERTIFICATE}",
            # These two would otherwise make their default folders, outside the run folder.
            "--flex-volume-plugin-dir=volume-plugins",
            "--cert-dir=.",
            # Streamed lists need a newer etcd than some platforms get, and each refusal costs a request.
            "--feature-gates=WatchListClient=false",
            "--node-monitor-period=500ms",
            f"--node-monitor-grace-period={GRACE_SECONDS}s",
            "--node-startup-grace-period=10s",
            "--node-eviction-rate=10",
        ],
    }


def _configuration(folder: Path, state: RunState) -> dict[str, Json]:
    asks_the_webhook = (
        f"request.user == '{CONTROLLER_MANAGER}' && has(request.resourceAttributes) && "
        "request.resourceAttributes.verb + ' ' + request.resourceAttributes.resource + '/' + "
        "request.resourceAttributes.subresource in ['update nodes/status', 'get persistentvolumes/']"
    )
    webhook = {
        "timeout": "3s",
        "authorizedTTL": "1ms",
        "unauthorizedTTL": "1ms",
        "subjectAccessReviewVersion": "v1",
        "matchConditionSubjectAccessReviewVersion": "v1",
        "failurePolicy": "Deny",
        "connectionInfo": {"type": "KubeConfigFile", "kubeConfigFile": str(folder / "authz-webhook.json")},
        "matchConditions": [{"expression": asks_the_webhook}],
    }
    return {
        "scheduler.json": kubeconfig_of(SCHEDULER, folder, state),
        "controller-manager.json": kubeconfig_of(CONTROLLER_MANAGER, folder, state),
        "authz-webhook.json": kubeconfig(
            {"server": f"https://{AUTHZ_HOST}/authorize", "insecure-skip-tls-verify": True}, "api", {}
        ),
        "egress.json": egress_configuration(EGRESS_SOCKET, ["cluster", "controlplane"]),
        "authorization.json": {
            "apiVersion": "apiserver.config.k8s.io/v1",
            "kind": "AuthorizationConfiguration",
            "authorizers": [
                {"type": "Webhook", "name": "supervisor", "webhook": webhook},
                {"type": "RBAC", "name": "rbac"},
            ],
        },
        "audit-policy.json": AUDIT_POLICY,
    }


class ControlPlane:
    def __init__(self, folder: Path, state: RunState, inherited: Sequence[int] = ()) -> None:
        self.folder, self.state, self._inherited = folder, state, inherited
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def start_api(self) -> None:
        self.spawn("etcd")
        write_credentials(self.folder, self.state)
        (self.folder / AUDIT_LOG).touch()
        for name, content in _configuration(self.folder, self.state).items():
            (self.folder / name).write_text(json.dumps(content))
        self.spawn("kube-apiserver")

    def spawn(self, program: str) -> None:
        command = [str(Path(self.state.programs) / program), *_commands(self.state)[program]]
        if program == "kube-scheduler":
            from ..controlplane.scheduler_flags import scheduler_flags

            command += [f"--{flag}={value}" for flag, value in scheduler_flags(Path(self.state.programs)).items()]
        if program == "etcd":
            # One that was killed leaves its socket, on which the next could not listen.
            (self.folder / ETCD_SOCKET).unlink(missing_ok=True)
        # Nothing is inherited: a proxy, KUBECONFIG or ETCD_* of the user's would redirect these programs.
        # Less frequent garbage collection shortens the start.
        environment = {"HOME": str(self.folder), "GOGC": "200"}
        with log_of(program, self.folder).open("ab") as log:
            self.processes[program] = subprocess.Popen(
                command,
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=self._inherited,
            )

    def halt(self, program: str) -> None:
        """Stop the program. It stays stopped until `spawn` is called."""
        if process := self.processes.pop(program, None):
            process.kill()
            process.wait()

    def ended(self) -> list[str]:
        return [program for program, process in self.processes.items() if process.poll() is not None]

    def require_running(self) -> None:
        for program in self.ended():
            last_lines = log_of(program, self.folder).read_text(errors="replace").splitlines()[-3:]
            raise ClusterUnavailable("\n".join([f"{program} ended while the cluster was starting:", *last_lines]))
