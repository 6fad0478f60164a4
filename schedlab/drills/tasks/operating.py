"""Tasks about resources, settings and maintenance."""

from dataclasses import replace

from ..chance import Chance
from ..commands import DRAINED
from ..company.businesses import SETTINGS
from ..company.checks import about, check, size_of
from ..company.intents import Company, Priority, Quota, Setting
from ..company.manifests import manifest
from ..company.runbook import size_in_words
from .base import Specification, introduced, with_only


def size(company: Company, chance: Chance) -> Specification:
    """A quota on requests refuses every new pod that states none."""
    service = company.services[0]
    quota = Quota(
        service.namespace,
        "team-share",
        chance.between(10, 30),
        1000 * chance.between(3, 8),
        1024 * chance.between(4, 12),
    )
    start, end = with_only(company, service), with_only(replace(company, quota=quota), service)
    del start.pod_of(service.key)["containers"][0]["resources"]
    named = f"{quota.namespace}/resourcequota/{quota.name}"
    limits = check("quantities", object=named, equal={f"spec.hard.{key}": size for key, size in quota.hard.items()})
    figures = ", ".join(f"`{key}={size}`" for key, size in quota.hard.items())
    goals = {
        f"`{service.name}` is ready, and each pod requests exactly {size_in_words(service)}": [
            about(service, "ready"),
            size_of(service),
        ],
        f"The ResourceQuota `{quota.name}` in `{quota.namespace}` has {figures}": [limits],
    }
    story = f"{introduced(service)} It reserves nothing on its nodes, and nothing limits its namespace."
    return Specification(service, story, start, end, goals)


def rank(company: Company, chance: Chance) -> Specification:
    """A pod gets its priority when it is created."""
    before = company.services[0]
    priority = Priority(
        f"{chance.pick(('gold', 'urgent', 'tier-1', 'customer'))}-priority", 500 * chance.between(2, 400)
    )
    service = replace(before, priority=priority)
    made = check(
        "fields", object=f"priorityclass/{priority.name}", equal={"value": priority.value, "globalDefault": None}
    )
    goals = {
        f"The PriorityClass `{priority.name}` has the value {priority.value}, and is not the default": [made],
        f"`{service.name}` is ready, and has that class": [
            about(service, "ready"),
            about(service, "priority", class_name=priority.name),
        ],
    }
    story = f"{introduced(service)} When room is short, other pods must make way for it."
    return Specification(service, story, with_only(company, before), with_only(company, service), goals)


def autoscale(company: Company, chance: Chance) -> Specification:
    """The target is a share of the pods' requests."""
    service = company.services[0]
    least, most, percent = service.replicas, chance.between(6, 15), 5 * chance.between(10, 17)
    target = {"type": "Utilization", "averageUtilization": percent}
    spec = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": service.kind, "name": service.name},
        "minReplicas": least,
        "maxReplicas": most,
        "metrics": [{"type": "Resource", "resource": {"name": "cpu", "target": target}}],
    }
    end = with_only(company, service)
    end.add(manifest("HorizontalPodAutoscaler", service.namespace, service.name, spec=spec))
    title = (
        f"One HorizontalPodAutoscaler keeps it between {least} and {most} replicas, at {percent}% of its CPU request"
    )
    goals = {title: [about(service, "autoscaled", min=least, max=most, cpu_percent=percent)]}
    story = f"{introduced(service)} Its load changes through the day."
    return Specification(service, story, with_only(company, service), end, goals)


def configure(company: Company, chance: Chance) -> Specification:
    """A container reads its variables when it starts."""
    before = company.services[0]
    setting = Setting(f"{before.name}-{chance.pick(('config', 'settings', 'env'))}", *chance.pick(SETTINGS))
    service, pair = replace(before, setting=setting), f"`{setting.variable}={setting.value}`"
    stored = check(
        "fields",
        object=f"{service.namespace}/configmap/{setting.config_map}",
        equal={f"data.{setting.variable}": setting.value},
    )
    read = about(service, "variable", name=setting.variable, value=setting.value)
    goals = {
        f"The ConfigMap `{setting.config_map}` in `{service.namespace}` holds {pair}": [stored],
        f"`{service.name}` is ready, and takes that environment variable from the ConfigMap": [
            about(service, "ready"),
            read,
        ],
    }
    story = f"{introduced(service)} It has a new setting, which must be kept outside its manifest."
    return Specification(service, story, with_only(company, before), with_only(company, service), goals)


def drain(company: Company, chance: Chance) -> Specification:
    """A drain cordons a node, and then evicts within the budgets."""
    before = replace(company.services[0], replicas=chance.between(2, 4))
    service, node = replace(before, has_budget=True), chance.pick(before.pool.names)
    start, end = with_only(company, before), with_only(company, service)
    start.first[service.key] = [node]
    drained = end.named("Node", node)
    drained[DRAINED] = drained["spec"]["unschedulable"] = True
    goals = {
        "One disruption budget, for its pods alone, lets exactly one of them be evicted at a time": [
            about(service, "budget", keeps=service.replicas - 1)
        ],
        f"`{node}` is drained, and `{service.name}` is ready": [
            check("drained", nodes=[node]),
            about(service, "ready"),
        ],
    }
    story = f"{introduced(service)} The node `{node}` gets a new kernel tonight, and more nodes will follow."
    return Specification(service, story, start, end, goals, changed_nodes=[node])
