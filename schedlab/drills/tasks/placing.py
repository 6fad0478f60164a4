"""Tasks about where pods run."""

from dataclasses import replace

from schedlab_clusters.kube.objects import CONTROL_PLANE, ZONE, Json
from schedlab_grader.wording import counted

from ..chance import Chance
from ..company import placement
from ..company.businesses import AGENTS
from ..company.checks import about, check, size_of
from ..company.intents import CONTROL_PLANE_NODE, IMAGE, Company, Service
from ..company.runbook import quoted, size_in_words
from .base import Specification, introduced, with_only


def _to_create(service: Service) -> str:
    count = "" if service.is_agent else f", and {counted(service.replicas, 'replica')}"
    return (
        f"Create a {service.kind} `{service.name}` in `{service.namespace}`, with the image `{IMAGE}`{count}. "
        f"Each pod requests exactly {size_in_words(service)}."
    )


def _runs_as_specified(service: Service) -> dict[str, list[Json]]:
    checks = [about(service, "ready", replicas=service.replicas), about(service, "runs-image", image=IMAGE)]
    return {f"`{service.name}` is ready, with that image and those requests": [*checks, size_of(service)]}


def _limited_to_pool(service: Service) -> dict[str, list[Json]]:
    label = service.pool.label
    checks = [about(service, "ready", replicas=service.replicas), about(service, "runs-on", nodes=[label])]
    checks += [about(service, "confined", label=label), about(service, "tolerates", taint=service.pool.taint)]
    return {f"`{service.name}` runs on `{label}`, tolerates its taint, and can run nowhere else": checks}


def deploy_to_pool(company: Company, chance: Chance) -> Specification:
    """A selector sends pods to a pool, and a toleration lets them in."""
    service = replace(company.services[1], replicas=chance.between(1, 2))
    story = f"{_to_create(service)} It must run on the nodes labelled `{service.pool.label}`, which are reserved."
    goals = _runs_as_specified(service) | _limited_to_pool(service)
    return Specification(service, story, with_only(company), with_only(company, service), goals)


def reserve_nodes(company: Company, chance: Chance) -> Specification:
    """A label lets pods ask for the nodes, and a taint keeps the others out."""
    service = replace(company.services[1], replicas=chance.between(1, 2))
    pool, start = service.pool, with_only(company, replace(service, pool=company.default_pool))
    for node in (start.named("Node", name) for name in pool.names):
        del node["metadata"]["labels"][pool.key]
        node["spec"]["taints"] = []
    nodes = quoted(pool.names)
    story = f"{introduced(service)} It gets a pool of its own, made of {nodes}. Reserve that pool, and move it there."
    marks = check("node-state", nodes=pool.names, labels={pool.key: pool.name}, taints=[pool.taint])
    goals = {f"The new pool has the label `{pool.label}` and only the taint `{pool.taint}`, and is in service": [marks]}
    end = with_only(company, service)
    return Specification(service, story, start, end, goals | _limited_to_pool(service), changed_nodes=pool.names)


def prefer_zone(company: Company, chance: Chance) -> Specification:
    """A preference only ranks the nodes that the requirements allow."""
    service, zone = company.services[0], chance.pick(company.default_pool.zones)
    start, end = with_only(company, service), with_only(company, service)
    placement.prefer_label(end.pod_of(service.key), ZONE, zone, weight=50)
    story = (
        f"{introduced(service)} Most of its callers are in the zone `{zone}`, "
        "but it must also run if that zone is full."
    )
    checks = [about(service, "prefers", label=f"{ZONE}={zone}"), about(service, "confined", label=service.pool.label)]
    title = f"`{service.name}` is ready, prefers `{zone}` by node affinity, and still requires `{service.pool.label}`"
    return Specification(service, story, start, end, {title: [about(service, "ready"), *checks]})


def control_plane_pod(company: Company, chance: Chance) -> Specification:
    """The control plane has a label with an empty value, and a taint of the same key."""
    name = chance.pick(("etcd-backup", "cert-watcher", "audit-reader", "api-prober"))
    service = replace(company.services[0], name=name, replicas=1, cpu=chance.pick((30, 50, 75)), requires_pool=False)
    end = with_only(company, service)
    end.pod_of(service.key)["tolerations"] = [{"key": CONTROL_PLANE, "operator": "Exists", "effect": "NoSchedule"}]
    placement.require_label(end.pod_of(service.key), CONTROL_PLANE, "")
    checks = [about(service, "runs-on", nodes=[CONTROL_PLANE_NODE]), about(service, "confined", label=CONTROL_PLANE)]
    goals = _runs_as_specified(service) | {
        f"It runs on the control plane, and requires the label `{CONTROL_PLANE}`": checks
    }
    story = f"{_to_create(service)} It needs files that only control plane nodes have."
    return Specification(service, story, with_only(company), end, goals)


def cover_nodes(company: Company, chance: Chance) -> Specification:
    """A DaemonSet skips every node whose taints it does not tolerate."""
    name, purpose = chance.pick(list(AGENTS.items()))
    service = replace(company.services[0], name=name, purpose=purpose, kind="DaemonSet", requires_pool=False)
    service = replace(service, replicas=1, cpu=chance.pick((20, 40, 50)), memory=chance.pick((48, 64, 96)))
    every_worker = [about(service, "on-every-node", nodes=company.workers)]
    every_worker.append(about(service, "kept-off", nodes=[CONTROL_PLANE_NODE]))
    goals = _runs_as_specified(service) | {
        "It runs on every worker, and is not allowed onto the control plane": every_worker
    }
    story = f"{_to_create(service)} It {purpose}, also on nodes that are reserved."
    return Specification(service, story, with_only(company), with_only(company, service), goals)


def spread(company: Company, chance: Chance) -> Specification:
    """A constraint acts only on new pods, and must leave a rollout room to start them."""
    before = replace(company.services[0], replicas=chance.between(3, 4))
    if chance.percent(60):
        service = replace(before, spread="zone")
        leaves = service.left_after_zone_loss
        survives = about(service, "survives-zone-loss", leaves=leaves)
        now = {f"The loss of any zone would leave {leaves} of its pods": survives}
        rule = {"A constraint spreads it over zones": about(service, "spread-rule", topology_key=ZONE)}
    else:
        before = replace(before, replicas=len(before.pool.nodes))
        service = replace(before, spread="one-per-node")
        now = {"It would survive the loss of any node": about(service, "survives-node-loss")}
        rule = {"A hard constraint keeps any two replicas from sharing a node": about(service, "one-per-node")}
    start = with_only(company, before)
    start.first[service.key] = [chance.pick(service.pool.names)]
    goals = {title: [about(service, "ready"), each] for title, each in (now | rule).items()}
    story = f"{introduced(service)} All its replicas run on one node. Spread them, and have every replica ready."
    story += " A constraint must select no other application's pods."
    return Specification(service, story, start, with_only(company, service), goals)


def keep_together(company: Company, chance: Chance) -> Specification:
    """Pod affinity on the node's name follows the other workload when it moves."""
    other = replace(company.services[0], replicas=1)
    name = f"{other.name}-{chance.pick(('cache', 'proxy', 'warmer'))}"
    service = replace(other, name=name, replicas=chance.between(1, 2), cpu=100, beside=other)
    together = [about(service, "ready"), about(service, "beside", other=other.reference)]
    goals = _runs_as_specified(service) | {
        f"Required pod affinity keeps it on a node that runs `{other.name}`": together
    }
    story = f"{introduced(other)} It needs a helper on the same machine, wherever it moves. {_to_create(service)}"
    return Specification(service, story, with_only(company, other), with_only(company, other, service), goals)
