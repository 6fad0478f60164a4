"""The Pod Security Standards, in their latest version, and the level that a namespace enforces."""

from collections.abc import Iterator

from ...kube.index import Index
from ...kube.objects import Json, annotations_of, dig, items, labels_of, namespace_of
from ...kube.templates import containers_of
from .refusal import Refusal

ENFORCE = "pod-security.kubernetes.io/enforce"

_APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/"
_CONFINING = ("RuntimeDefault", "Localhost")
_SELINUX_TYPES = (None, "", "container_t", "container_init_t", "container_kvm_t", "container_engine_t")
_BASELINE_CAPABILITIES = {
    *("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE"),
    *("SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"),
}
_SAFE_SYSCTLS = {
    "kernel.shm_rmid_forced",
    *(f"net.ipv4.ip_{name}" for name in ("local_port_range", "local_reserved_ports", "unprivileged_port_start")),
    *(f"net.ipv4.tcp_{name}" for name in ("syncookies", "fin_timeout", "rmem", "wmem")),
    *(f"net.ipv4.tcp_keepalive_{name}" for name in ("time", "intvl", "probes")),
    "net.ipv4.ping_group_range",
}
_RESTRICTED_VOLUMES = {
    *("configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected"),
    "secret",
}


def refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    namespace = namespace_of(pod)
    level = labels_of(index.named("Namespace", "", namespace) or {}).get(ENFORCE, "privileged")
    if found := list(dict.fromkeys(breaches(pod, level))):
        rule = f"Namespace {namespace} enforces the Pod Security level {level}"
        yield Refusal("PodSecurity", f"{rule}, and the pod {', and '.join(found)}.")


def breaches(pod: Json, level: str = "restricted") -> Iterator[str]:
    """Yield a phrase for each thing that the level forbids, such as "sets hostPID"."""
    if level != "privileged":
        yield from _baseline_breaches(pod)
    if level == "restricted":
        yield from _restricted_breaches(pod["spec"])


def _baseline_breaches(pod: Json) -> Iterator[str]:
    spec = pod["spec"]
    yield from (f"sets {field}" for field in ("hostNetwork", "hostPID", "hostIPC") if spec.get(field))
    if any("hostPath" in volume for volume in items(spec, "volumes")):
        yield "has a volume of type hostPath"
    for sysctl in items(spec, "securityContext", "sysctls"):
        if sysctl["name"] not in _SAFE_SYSCTLS:
            yield f"sets the sysctl {sysctl['name']}"
    for key, profile in annotations_of(pod).items():
        if key.startswith(_APP_ARMOR) and profile == "unconfined":
            yield f"gives {key.removeprefix(_APP_ARMOR)} no AppArmor profile"
    yield from _context_breaches("its containers", spec.get("securityContext") or {})
    for container in containers_of(spec):
        name = container.get("name", "")
        if any(port.get("hostPort") for port in items(container, "ports")):
            yield f"gives {name} a host port"
        if any(dig(handler, way, "host") for handler in _handlers(container) for way in ("httpGet", "tcpSocket")):
            yield f"points a probe or hook of {name} at another host"
        yield from _context_breaches(name, container.get("securityContext") or {})


def _handlers(container: Json) -> list[Json | None]:
    probes = [container.get(f"{kind}Probe") for kind in ("liveness", "readiness", "startup")]
    return probes + [dig(container, "lifecycle", hook) for hook in ("postStart", "preStop")]


def _context_breaches(name: str, context: Json) -> Iterator[str]:
    if context.get("privileged") or dig(context, "windowsOptions", "hostProcess"):
        yield f"allows {name} to gain privileges"
    if set(items(context, "capabilities", "add")) - _BASELINE_CAPABILITIES:
        yield f"leaves {name} with capabilities"
    if context.get("procMount") not in (None, "Default"):
        yield f"unmasks /proc for {name}"
    for field, title in (("seccompProfile", "seccomp"), ("appArmorProfile", "AppArmor")):
        if dig(context, field, "type") not in (None, *_CONFINING):
            yield f"gives {name} no {title} profile"
    selinux = context.get("seLinuxOptions") or {}
    if selinux.get("type") not in _SELINUX_TYPES or selinux.get("user") or selinux.get("role"):
        yield f"gives {name} an SELinux user, role or type of its own"


def _restricted_breaches(spec: Json) -> Iterator[str]:
    for volume in items(spec, "volumes"):
        yield from (f"has a volume of type {kind}" for kind in volume.keys() - _RESTRICTED_VOLUMES - {"name"})
    shared, is_linux = spec.get("securityContext") or {}, dig(spec, "os", "name") != "windows"
    # These two are forbidden for the pod even if every container overrides them.
    is_root = shared.get("runAsNonRoot") is False or shared.get("runAsUser") == 0
    for container in containers_of(spec):
        own = {field: value for field, value in (container.get("securityContext") or {}).items() if value is not None}
        name, context = container.get("name"), shared | own
        added = set(items(context, "capabilities", "add")) - {"NET_BIND_SERVICE"}
        if is_linux and context.get("allowPrivilegeEscalation") is not False:
            yield f"allows {name} to gain privileges"
        if is_root or not context.get("runAsNonRoot") or context.get("runAsUser") == 0:
            yield f"allows {name} to run as root"
        if is_linux and (added or "ALL" not in items(context, "capabilities", "drop")):
            yield f"leaves {name} with capabilities"
        if is_linux and dig(context, "seccompProfile", "type") not in _CONFINING:
            yield f"gives {name} no seccomp profile"
