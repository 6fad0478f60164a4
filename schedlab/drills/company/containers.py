"""The parts of a pod that the kubelet acts on: probes, privileges, and what a company's own program needs."""

from schedlab_clusters.kube.objects import Json

from ..chance import Chance
from .intents import COMMAND, Program, Service, memory_text

PORT_NAME = "http"
SETTINGS_VOLUME = "settings"
NGINX_USER = 101
NGINX_WRITES = {"cache": "/var/cache/nginx", "run": "/run"}  # by the volumes' names
ENFORCE = "pod-security.kubernetes.io/enforce"
ENFORCED = {ENFORCE: "restricted", f"{ENFORCE}-version": "latest"}
# In seconds: what the runbook allows. The manifests' probes are quicker, so that a fault shows soon.
READINESS_ACTS_WITHIN, LIVENESS_ACTS_WITHIN, START_WITHIN = 30, 10, 60


def equip(pod: Json, service: Service, chance: Chance) -> None:
    main = pod["containers"][0]
    if service.has_command:
        main["command"] = list(COMMAND)
    if service.is_probed:
        main["ports"] = [{"name": PORT_NAME, "containerPort": service.port}]
        port = chance.pick((service.port, PORT_NAME))
        main["readinessProbe"] = {"httpGet": {"path": service.path, "port": port}, "periodSeconds": 2}
    if service.program:
        _run_own_program(pod, service, service.program)
    if service.is_hardened:
        _harden(pod)


def _run_own_program(pod: Json, service: Service, program: Program) -> None:
    def probe(period: int, failures: int) -> Json:
        request = {"path": program.path, "port": program.port}
        return {"httpGet": request, "periodSeconds": period, "failureThreshold": failures}

    main = pod["containers"][0]
    main |= {"image": program.image, "livenessProbe": probe(2, 2)}
    main["resources"]["limits"] = {"memory": memory_text(service.most_memory)}
    if program.start_seconds:
        main["startupProbe"] = probe(1, 30)
    if file := program.file:
        pod["volumes"] = [{"name": SETTINGS_VOLUME, "configMap": {"name": file.config_map}}]
        main["volumeMounts"] = [{"name": SETTINGS_VOLUME, "mountPath": file.folder}]


def _harden(pod: Json) -> None:
    pod["securityContext"] = {
        "runAsNonRoot": True,
        "runAsUser": NGINX_USER,
        "seccompProfile": {"type": "RuntimeDefault"},
        # It lets any user listen on port 80, whichever container runtime the node has.
        "sysctls": [{"name": "net.ipv4.ip_unprivileged_port_start", "value": "0"}],
    }
    pod["volumes"] = [{"name": name, "emptyDir": {}} for name in NGINX_WRITES]
    pod["containers"][0] |= {
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "readOnlyRootFilesystem": True,
        },
        "volumeMounts": [{"name": name, "mountPath": path} for name, path in NGINX_WRITES.items()],
    }


def profile_of(service: Service, program: Program) -> Json:
    """The entry for a layout's `images`."""
    name, _, tag = program.image.rpartition(":")
    needs: list[Json] = []
    if setting := service.setting:
        needs.append({"env": [setting.variable], "log": f"fatal: the variable {setting.variable} is not set"})
    if file := program.file:
        needs.append({"file": file.path, "log": f"fatal: open {file.path}: no such file or directory"})
    started = f"Loaded its data in {program.start_seconds} s. " if program.start_seconds else ""
    return {
        "name": name,
        "tags": [tag],
        "ports": [program.port],
        "paths": [program.path],
        "start-seconds": program.start_seconds,
        "memory": memory_text(program.memory),
        "needs": needs,
        "log": [f"{started}Listening on port {program.port}. Health is at {program.path}."],
    }
