"""How a container learns of names and addresses: three files in /etc, and a set of variables for each Service."""

from collections.abc import Iterator, Sequence

from ...kube.objects import Json, dig, items, name_of, namespace_of
from ...shell.files import Content, Entry

_IPV6_NAMES = ((0, "localnet"), (0, "mcastprefix"), (1, "allnodes"), (2, "allrouters"))


def name_files(pod: Json, hostname: str, address: str) -> Content:
    """A kubelet gives these to every container."""
    spec, namespace = pod["spec"], pod["metadata"].get("namespace", "default")
    hosts = ["# Kubernetes-managed hosts file.", "127.0.0.1\tlocalhost", "::1\tlocalhost ip6-localhost ip6-loopback"]
    hosts += [f"fe00::{number}\tip6-{name}" for number, name in _IPV6_NAMES] + [f"{address}\t{hostname}"]
    if aliases := items(spec, "hostAliases"):
        hosts += ["", "# Entries added by HostAliases."]
        hosts += ["\t".join([each["ip"], *items(each, "hostnames")]) for each in aliases]
    texts = {"/etc/hosts": hosts, "/etc/hostname": [hostname], "/etc/resolv.conf": _resolver(spec, namespace)}
    return {path: Entry("".join(f"{line}\n" for line in lines).encode()) for path, lines in texts.items()}


def _resolver(spec: Json, namespace: str) -> list[str]:
    policy, own = spec.get("dnsPolicy", "ClusterFirst"), spec.get("dnsConfig") or {}
    servers: list[str] = [] if policy == "None" else ["10.89.0.1"]
    searches: list[str] = []
    options: dict[str, str | None] = {}
    if policy == "ClusterFirstWithHostNet" or (policy == "ClusterFirst" and not spec.get("hostNetwork")):
        servers, options = ["10.96.0.10"], {"ndots": "5"}
        searches = [f"{namespace}.svc.cluster.local", "svc.cluster.local", "cluster.local"]
    searches += items(own, "searches")
    options |= {each["name"]: each.get("value") for each in items(own, "options")}
    return [
        *([" ".join(["search", *searches])] if searches else []),
        *(f"nameserver {server}" for server in servers + items(own, "nameservers")),
        *([" ".join(["options", *(f"{k}:{v}" if v else k for k, v in options.items())])] if options else []),
    ]


def service_variables(pod: Json, services: Sequence[Json]) -> Iterator[tuple[str, str]]:
    has_links = pod["spec"].get("enableServiceLinks", True)
    for service in services:
        is_the_api = (namespace_of(service), name_of(service)) == ("default", "kubernetes")
        address, ports = dig(service, "spec", "clusterIP"), items(service, "spec", "ports")
        is_linked = is_the_api or (has_links and namespace_of(service) == namespace_of(pod))
        if is_linked and ports and address not in (None, "", "None"):
            yield from _variables_of(_in_capitals(name_of(service)), address, ports)


def _in_capitals(name: str) -> str:
    return name.upper().replace("-", "_")


def _variables_of(name: str, address: str, ports: list[Json]) -> Iterator[tuple[str, str]]:
    yield f"{name}_SERVICE_HOST", address
    yield f"{name}_SERVICE_PORT", str(ports[0]["port"])
    for port in reversed(ports):
        number, protocol = str(port["port"]), port.get("protocol", "TCP")
        url, stem = f"{protocol.lower()}://{address}:{number}", f"{name}_PORT_{number}_{protocol}"
        if port.get("name"):
            yield f"{name}_SERVICE_PORT_{_in_capitals(port['name'])}", number
        yield from ((f"{name}_PORT", url), (stem, url), (f"{stem}_PROTO", protocol.lower()))
        yield from ((f"{stem}_PORT", number), (f"{stem}_ADDR", address))
