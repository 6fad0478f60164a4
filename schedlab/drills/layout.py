"""The layout of a lab that stages a setup."""

from schedlab_clusters.kube.objects import Json, labels_of, taint_text, taints_of

from .company.containers import profile_of
from .company.intents import CONTROL_PLANE_NODE, Company, Pool, cpu_text, memory_text
from .setup import NODE_GROUP, Setup


def layout_of(company: Company, setup: Setup) -> Json:
    nodes: list[Json] = [{"name": CONTROL_PLANE_NODE, "control-plane": True, "cpu": "2", "memory": "4Gi"}]
    groups = []
    for pool in company.pools:
        for node in pool.machines:
            made = setup.named("Node", node.name)
            nodes.append({"name": node.name, **_machine(pool, labels_of(made), list(map(taint_text, taints_of(made))))})
        if group := pool.group:
            sizes = setup.named(NODE_GROUP, group.name)
            groups.append(
                {"name": group.name, "instance-type": group.instance_type}
                | {"machine": _machine(pool, {pool.key: pool.name}, [pool.taint])}
                | {field: sizes[field] for field in ("min", "max", "size")}
            )
    images = [profile_of(service, service.program) for service in company.services if service.program]
    return {"nodes": nodes} | ({"node-groups": groups} if groups else {}) | ({"images": images} if images else {})


def _machine(pool: Pool, labels: dict[str, str], taints: list[str]) -> Json:
    size = {"cpu": cpu_text(pool.cpu), "memory": memory_text(pool.memory), "labels": labels}
    return size | ({"taints": taints} if taints else {})
