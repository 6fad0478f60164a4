"""A company's intents in words. It states everything that checks.py grades."""

import shlex
from collections.abc import Iterable, Iterator

from ..chance import Chance
from .containers import (
    ENFORCED,
    LIVENESS_ACTS_WITHIN,
    NGINX_USER,
    NGINX_WRITES,
    READINESS_ACTS_WITHIN,
    SETTINGS_VOLUME,
    START_WITHIN,
)
from .intents import (
    COMMAND,
    CONTROL_PLANE_NODE,
    DATA_PATH,
    IMAGE,
    SERVICE_PORT,
    Company,
    Pool,
    Program,
    Service,
    cpu_text,
    memory_text,
)
from .manifests import OPS

_MOMENTS = (
    "It is 03:10, and your phone has just woken you.",
    "It is your first week on call.",
    "You are taking over from the night shift.",
    "The busiest hour of the week begins soon.",
    "You are back from two weeks' holiday.",
    "It is Friday afternoon.",
    "The directors visit tomorrow, and will want to see the dashboard.",
    "Support has begun to forward complaints.",
)
_BACKGROUNDS = (
    "Several teams made changes today, and none of them remembers what.",
    "The person who knows this cluster best left last month.",
    "The rest of the team is on a plane.",
    "The change log for this week is empty, which nobody believes.",
    "A colleague has looked at it for an hour, and hands it to you with no notes.",
    "The last incident here was made worse by a guess.",
    "Two teams each say that it is the other's problem.",
)
_COLUMNS = ("Service", "Kind", "Namespace", "Pool", "Replicas", "CPU", "Memory")


def quoted(names: Iterable[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def size_in_words(service: Service) -> str:
    return f"{cpu_text(service.cpu)} CPU and {memory_text(service.memory)}"


def opening_of(company: Company) -> str:
    chance = Chance(company.key, "opening")
    scene = f"{company.name} {company.business}. {chance.pick(_MOMENTS)} {chance.pick(_BACKGROUNDS)}"
    return f"{scene} The runbook is correct: make the cluster agree with it."


def runbook_of(company: Company) -> str:
    pools = [*map(_pool, company.pools), f"`{CONTROL_PLANE_NODE}` keeps its taint, and runs no service."]
    rows = [_COLUMNS, [":--"] * len(_COLUMNS), *map(_row, company.services)]
    services = (
        " ".join([f"`{each.name}` {each.purpose}.", *_demands(each), *_container(each)]) for each in company.services
    )
    return "\n\n".join(
        [
            "**Runbook: the nodes.** They have no other taints or cordons than these.",
            _bullets(pools),
            "**Runbook: the services.** CPU and memory are the exact requests of one pod.",
            "\n".join(f"| {' | '.join(row)} |" for row in rows),
            _bullets(services),
            "**Runbook: policy**",
            _bullets([*_rules(company), *_limits(company), *_oddities(company)]),
        ]
    )


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _pool(pool: Pool) -> str:
    marks = f"the label `{pool.label}`" + (f" and the taint `{pool.taint}`" if pool.taint else "")
    if group := pool.group:
        return (
            f"The pool `{pool.name}` is the Auto Scaling group `{group.name}`, whose nodes come with {marks}. "
            f"Its minimum is {group.min} and its maximum is {group.max}. Today's load needs {group.size} nodes, "
            "and the cluster autoscaler must be able to remove any more."
        )
    by_zone = (f"{quoted(n.name for n in pool.nodes if n.zone == zone)} in `{zone}`" for zone in pool.zones)
    text = f"The pool `{pool.name}` has {marks}. By zone: {'; '.join(by_zone)}."
    if spare := pool.spare:
        text += (
            f" `{spare.name}` in `{spare.zone}` is its spare: it has the label, stays cordoned, and runs no replicas."
        )
    return text


def _row(service: Service) -> list[str]:
    pool, replicas = ("all", "-") if service.is_agent else (service.pool.name, str(service.replicas))
    sizes = [cpu_text(service.cpu), memory_text(service.memory)]
    return [service.name, service.kind, service.namespace, pool, replicas, *sizes]


def _demands(service: Service) -> Iterator[str]:
    if service.stays_up:
        yield "Customers are using it now."
    if service.is_agent:
        yield "It runs on every worker."
    elif not service.requires_pool:
        yield "It needs no selector, as long as taints keep it out of the other pools."
    if service.spread == "one-per-node":
        yield "A hard constraint must keep its replicas on different nodes."
    elif service.spread == "node":
        yield "It must survive the loss of any node, and have a hard or soft constraint that spreads it over nodes."
    elif service.spread == "zone":
        yield (
            f"The loss of any zone must leave at least {service.left_after_zone_loss} of its pods, "
            "and it needs a hard or soft constraint that spreads it over zones."
        )
    if other := service.beside:
        yield f"Required pod affinity must keep each pod on a node that runs `{other.name}`."
    if volume := service.volume:
        yield (
            f"Its data is on the PersistentVolume `{volume.name}` in `{volume.zone}`, and it reads and writes "
            f"that at `{DATA_PATH}`. Do not delete that volume, or change its size, class or access mode."
        )
    if service.has_budget:
        yield "One disruption budget lets exactly one of its pods be evicted at a time."
    if setting := service.setting:
        yield f"It reads `{setting.variable}={setting.value}` from a ConfigMap."
    if service.init_container:
        yield f"Its init container, `{service.init_container}`, needs no more CPU or memory than the service."
    if priority := service.priority:
        yield f"It has the PriorityClass `{priority.name}`, whose value is {priority.value}."
    if runtime := service.runtime:
        yield (
            f"It uses the RuntimeClass `{runtime.name}`. That class adds {cpu_text(runtime.overhead)} CPU to each pod, "
            "and must have no node selector of its own."
        )


def _container(service: Service) -> Iterator[str]:
    if service.program:
        yield from _program(service, service.program)
    elif service.is_probed:
        yield f"It has a readiness probe for the page `{service.path}`, on port {service.port}."
    if service.is_exposed:
        yield f"The Service of the same name selects its pods and no others, and takes requests on port {SERVICE_PORT}."
    if service.has_command:
        yield f"Its template states the command `{shlex.join(COMMAND)}`."
    if service.is_hardened:
        yield (
            f"It meets the `restricted` Pod Security level, and its root filesystem is read-only. The image's user "
            f"`nginx` has the number {NGINX_USER}, and writes in {quoted(NGINX_WRITES.values())}."
        )


def _program(service: Service, program: Program) -> Iterator[str]:
    yield (
        f"It runs the company's own image, `{program.image}`, with a memory limit of at most "
        f"{memory_text(service.most_memory)}. It has readiness and liveness probes for `{program.path}`, "
        f"on port {program.port}."
    )
    if program.start_seconds:
        yield f"It loads its data for about {program.start_seconds} seconds before it listens."
    if file := program.file:
        yield (
            f"It reads `{file.path}` from its volume `{SETTINGS_VOLUME}`, which is the ConfigMap `{file.config_map}`. "
            "Leave that ConfigMap as it is."
        )


def _rules(company: Company) -> Iterator[str]:
    is_stated = any(service.program or service.has_command for service in company.services)
    yield (
        f"{'Unless its entry says otherwise, a' if is_stated else 'Every'} service runs `{IMAGE}`, and keeps its "
        "containers and commands. Any revision that works will do. "
        "The default scheduler must be able to place its next pod with no help."
    )
    if any(service.is_probed for service in company.services):
        liveness = (
            f" A liveness probe must notice one within {LIVENESS_ACTS_WITHIN} seconds, and a container that never "
            f"answers within {START_WITHIN} seconds of its start."
        )
        yield (
            f"Probes are HTTP requests to the pod. A readiness probe must notice a hang within {READINESS_ACTS_WITHIN} "
            f"seconds.{liveness if company.needs_simulator else ''}"
        )
    exception = " that can reach its volume" if any(service.volume for service in company.services) else ""
    unless = "Unless its entry says otherwise, a" if not all(each.requires_pool for each in company.services) else "A"
    yield (
        f"{unless} service requires its pool's label, and may use every node of the pool{exception}. "
        "It tolerates the taints of the pools where it runs, and no other taint key."
    )
    if rolling := [service.name for service in company.services if service.must_roll_out]:
        yield f"Rollouts of {quoted(rolling)} must finish by themselves, with at most one replica unavailable."
    yield "A selector for a service's pods must not match those of any other application, even one that comes later."
    yield "The nodes' labels for host name, operating system and architecture are true, and stay as they are."


def _limits(company: Company) -> Iterator[str]:
    if quota := company.quota:
        yield (
            f"`{quota.namespace}` stays within its ResourceQuota `{quota.name}`. The agreed figures are {quota.pods} "
            f"pods, and requests of {cpu_text(quota.cpu)} CPU and {memory_text(quota.memory)}."
        )
    for service in company.services:
        if service.is_hardened:
            labels = quoted(f"{key}={value}" for key, value in ENFORCED.items())
            yield f"The namespace `{service.namespace}` keeps its labels {labels}."
    if limits := company.limits:
        least, default = memory_text(limits.least_memory), memory_text(limits.default_memory_limit)
        yield (
            f"The LimitRange `{limits.name}` in `{limits.namespace}` sets a minimum of {least} for a container, "
            f"and a default memory limit of {default}."
        )


def _oddities(company: Company) -> Iterator[str]:
    if company.finished_job:
        yield f"The finished Job `{company.finished_job}` in `{OPS}` is kept for an audit."
    if company.standby:
        yield f"The Deployment `{company.standby}` in `{OPS}` is a standby with no replicas. Leave it as it is."
    yield "You may change whatever this runbook does not mention. Outside `kube-system`, you may also remove it."
