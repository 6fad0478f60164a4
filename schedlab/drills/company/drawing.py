"""Draws a company's intents."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from ..chance import Chance
from . import businesses as words
from .intents import (
    Company,
    Group,
    Limits,
    Node,
    Pool,
    Priority,
    Program,
    Quota,
    Runtime,
    Service,
    Setting,
    SettingsFile,
    Volume,
)

_CPU = (100, 150, 200, 250, 300, 400)
_MEMORY = (128, 192, 256, 384, 512)


def draw_company(key: str, level: int) -> Company:
    chance = Chance(key, "company")
    business = chance.pick(words.BUSINESSES)
    name = chance.pick(business.names)
    uses = chance.shuffled(words.RESERVED_POOLS)[: 1 + (level == 3 or (level == 2 and chance.percent(40)))]
    pools = _pools(chance, level, uses, domain=f"{re.sub('[^a-z]', '', name.lower().split()[0])}.test")
    namespaces = chance.shuffled(business.namespaces)[: 2 + (level > 1 and chance.percent(50))]
    services = _with_features(chance, _services(chance, level, business, uses, pools, namespaces))
    services = _with_containers(Chance(key, "company", "containers"), services)
    company = Company(
        name,
        business.does,
        key,
        tuple(pools),
        tuple(services),
        finished_job=chance.pick(("migrate-schema", "rotate-keys", "reindex")) if chance.percent(30) else "",
        standby=chance.pick(("maintenance-page", "old-gateway", "failover-proxy")) if chance.percent(30) else "",
    )
    return _with_policy(chance, company)


def _pools(chance: Chance, level: int, uses: list[str], domain: str) -> list[Pool]:
    has_group = chance.percent(25)
    zones = (words.CLOUD_ZONES if has_group else chance.pick(words.ZONES))[: chance.between(2, 3)]
    key = chance.pick(("pool", "node-pool", f"{domain}/pool", f"{domain}/node-class"))
    taint_key = chance.pick(("dedicated", "reserved", f"{domain}/reserved"))
    numbers, pattern = count(1), chance.pick(("{pool}-{own}", "{pool}-{own:02}", "node-{all:02}", "worker-{all}"))

    def nodes(pool: str, size: int) -> list[Node]:
        first = chance.between(0, 2)
        names = (pattern.format(pool=pool, own=own + 1, all=next(numbers)) for own in range(size))
        return [Node(name, zones[(first + own) % len(zones)]) for own, name in enumerate(names)]

    name, size = chance.pick(words.DEFAULT_POOLS), chance.between(*{1: (2, 3), 2: (3, 4), 3: (4, 5)}[level])
    machines = nodes(name, size + chance.percent(30))
    cpu, memory = chance.pick(((4000, 16384), (8000, 16384), (8000, 32768)))
    pools = [Pool(name, key, cpu, memory, tuple(machines[:size]), spare=next(iter(machines[size:]), None))]
    for use in uses:
        names, cpu, memory = words.RESERVED_POOLS[use]
        name, effect = chance.pick(names), "NoExecute" if chance.percent(15) else "NoSchedule"
        machines = nodes(name, 2 if level == 3 or chance.percent(60) else 1)
        pools.append(Pool(name, key, cpu, memory, tuple(machines), taint_key=taint_key, effect=effect))
    if has_group and sum(len(pool.machines) for pool in pools) <= 8:
        name, (instance_type, cpu, memory) = chance.pick(("batch", "burst", "spot")), chance.pick(words.INSTANCE_TYPES)
        group = Group(f"{name}-nodes", instance_type, chance.between(0, 1), chance.between(3, 6), 2)
        pools.append(Pool(name, key, cpu, memory, taint_key=chance.pick(("lifecycle", "workload")), group=group))
    return pools


def _services(
    chance: Chance, level: int, business: words.Business, uses: list[str], pools: list[Pool], namespaces: list[str]
) -> list[Service]:
    default, middle = pools[0], iter(chance.shuffled(business.middle.items()))

    def service(entry: tuple[str, str] | dict[str, str], pool: Pool = default) -> Service:
        name, purpose = chance.pick(list(entry.items())) if isinstance(entry, dict) else entry
        return Service(name, purpose, chance.pick(namespaces), pool, chance.pick(_CPU), chance.pick(_MEMORY))

    front = replace(service(business.front), replicas=chance.between(3, 4), spread=chance.pick(("zone", "node")))
    services = [replace(front, replicas=4, stays_up=2) if level == 3 else front]
    for use, pool in zip(uses, pools[1:], strict=False):
        large = replace(service(getattr(business, use), pool), replicas=len(pool.nodes))
        large = replace(large, cpu=chance.pick((1000, 1500)), memory=chance.pick((2048, 3072, 4096)))
        services.append(replace(large, spread="one-per-node") if large.replicas > 1 else large)
    if (pool := pools[-1]).group:
        # Each pod takes more than half of a node, so the autoscaler has one right size.
        large = replace(service(business.batch, pool), replicas=pool.group.size)
        services.append(replace(large, cpu=pool.cpu * 5 // 8, memory=pool.memory // 4))
    filling = next((each for each in services if each.spread == "one-per-node"), None)

    def api() -> Service:
        drawn = replace(service(next(middle)), spread=chance.pick(("one-per-node", "node", "")))
        return replace(drawn, replicas=min(3, len(default.nodes)) if drawn.spread == "one-per-node" else 2)

    def worker() -> Service:
        return replace(service(next(middle)), replicas=chance.between(1, 3), requires_pool=False)

    def database() -> Service:
        drawn = replace(service(business.data), kind=chance.pick(("StatefulSet", "Deployment")), cpu=500, memory=768)
        name, zone = f"disk-{chance.between(1000, 9999)}", chance.pick(default.zones)
        storage_class = chance.pick(("fast-ssd", "zonal-disk", "block"))
        return replace(drawn, volume=Volume(name, f"{drawn.name}-data", zone, chance.pick((10, 20, 50)), storage_class))

    def queue() -> Service:
        return replace(
            service(words.QUEUES), kind="StatefulSet", replicas=min(3, len(default.nodes)), spread="one-per-node"
        )

    def agent() -> Service:
        drawn = replace(service(words.AGENTS), kind="DaemonSet", cpu=50, memory=64, requires_pool=False)
        return replace(drawn, namespace=chance.pick(("monitoring", "observability")))

    def cache() -> Service:
        if not filling:
            return api()
        drawn = service((f"{filling.name}-cache", f"keeps recent answers of `{filling.name}`"), filling.pool)
        return replace(drawn, replicas=2, beside=filling)

    wanted = chance.between(*{1: (4, 4), 2: (5, 6), 3: (6, 8)}[level])
    others: list[Callable[[], Service]] = chance.shuffled((api, worker, database, queue, agent, cache))
    return services + [draw() for draw in others[: max(wanted - len(services), 1)]]


def _with_features(chance: Chance, services: list[Service]) -> list[Service]:
    def one(likelihood: int, suits: Callable[[Service], object]) -> Service | None:
        plain = (each for each in services if each.kind == "Deployment" and not each.pool.group)
        suitable = list(filter(suits, plain))
        return chance.pick(suitable) if suitable and chance.percent(likelihood) else None

    ranked, guarded = one(30, lambda each: not each.beside), one(40, lambda each: each.replicas > 1)
    configured, prepared = one(35, lambda each: True), one(30, lambda each: not each.volume)
    isolated = one(20, lambda each: each is not prepared and each.requires_pool)
    priority = Priority(chance.pick(("business-critical", "tier-1", "high")), chance.pick((1000, 50000, 100000)))
    runtime = Runtime(chance.pick(("hardened", "confined", "audited")), chance.pick((50, 100, 120)))
    step = chance.pick(("migrate", "warm-up", "fetch-certs"))
    return [
        replace(
            each,
            priority=priority if each is ranked else None,
            has_budget=each is guarded,
            setting=Setting(f"{each.name}-config", *chance.pick(words.SETTINGS)) if each is configured else None,
            init_container=step if each is prepared else "",
            runtime=runtime if each is isolated else None,
        )
        for each in services
    ]


def _with_containers(chance: Chance, services: list[Service]) -> list[Service]:
    """Gives some services what the kubelet acts on. Each gets at most one of the larger features."""
    followed = {each.beside.name for each in services if each.beside}
    plain = [each for each in services if each.kind == "Deployment" and not each.pool.group and not each.volume]
    changed = {each.name: replace(each, is_probed=True) for each in plain if chance.percent(30)}
    free = chance.shuffled(each for each in plain if not each.init_container and each.name not in followed)
    for likelihood, feature in chance.shuffled(((25, _with_program), (20, _hardened), (15, _with_command))):
        if free and chance.percent(likelihood):
            service = free.pop()
            changed[service.name] = feature(replace(service, is_probed=True), chance)
    changed |= {name: replace(each, is_exposed=True) for name, each in changed.items() if chance.percent(40)}
    return [changed.get(each.name, each) for each in services]


def _with_program(service: Service, chance: Chance) -> Service:
    file = SettingsFile(f"{service.name}-files", f"/etc/{service.name}", *chance.pick(words.SETTINGS_FILES))
    program = Program(
        f"registry.schedlab.test/{service.name}:{chance.between(1, 6)}.{chance.between(1, 19)}",
        chance.pick(words.PORTS),
        chance.pick(words.HEALTH_PATHS),
        memory=service.memory * 7 // 8,
        # A drill's start waits for it, so it is short and rare.
        start_seconds=4 if chance.percent(25) else 0,
        file=file if chance.percent(45) else None,
    )
    setting = Setting(f"{service.name}-config", *chance.pick(words.SETTINGS))
    return replace(service, program=program, setting=service.setting or (setting if chance.percent(45) else None))


def _hardened(service: Service, chance: Chance) -> Service:
    suffix = chance.pick(("secure", "restricted", "audited"))
    return replace(service, is_hardened=True, namespace=f"{service.namespace}-{suffix}")


def _with_command(service: Service, chance: Chance) -> Service:
    return replace(service, has_command=True)


def _with_policy(chance: Chance, company: Company) -> Company:
    """Only a namespace of Deployments gets one, since other controllers do not report a refusal in their status."""
    others = {each.namespace for each in company.services if each.kind != "Deployment"}
    namespaces = chance.shuffled(sorted({each.namespace for each in company.services} - others))
    if namespaces and chance.percent(35):
        held = [each for each in company.services if each.namespace == namespaces[0]]
        # There is room for a rollout of every service at once.
        pods = sum(each.replicas + 2 for each in held)
        cpu = sum((each.replicas + 2) * each.cpu_with_overhead for each in held)
        memory = sum((each.replicas + 2) * each.memory for each in held)
        name = chance.pick(("compute", "team-share", "budget"))
        company = replace(company, quota=Quota(namespaces[0], name, pods, cpu + -cpu % 1000, memory + -memory % 1024))
    if namespaces and chance.percent(30):
        largest = max(each.memory for each in company.services if each.namespace == namespaces[-1])
        limit = 2 * (largest + -largest % 1024)
        company = replace(company, limits=Limits(namespaces[-1], chance.pick(("sizes", "defaults")), 64, limit))
    return company
