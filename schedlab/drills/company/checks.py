"""A company's intents as goals and guards. runbook.py states everything that is checked here, and nothing more."""

from collections.abc import Iterator

from schedlab_clusters.kube.objects import CONTROL_PLANE, HOSTNAME, ZONE, Json

from .containers import ENFORCED, LIVENESS_ACTS_WITHIN, READINESS_ACTS_WITHIN, SETTINGS_VOLUME, START_WITHIN
from .intents import (
    COMMAND,
    CONTROL_PLANE_NODE,
    NGINX_PATHS,
    SERVICE_PORT,
    Company,
    Service,
    SettingsFile,
    cpu_text,
    memory_text,
)
from .manifests import OPS

LAST_GOAL = "runbook"
_POINTS_FOR_ALERTS = 80
_POD = "spec.template.spec"
_TRUE_LABELS = [HOSTNAME, "kubernetes.io/os", "kubernetes.io/arch"]


def check(name: str, /, **fields: object) -> Json:
    return {"check": name} | {key.replace("_", "-"): value for key, value in fields.items()}


def about(service: Service, name: str, /, **fields: object) -> Json:
    return check(name, workload=service.reference, **fields)


def goals_of(company: Company) -> list[Json]:
    share, rest = divmod(_POINTS_FOR_ALERTS, len(company.services))
    goals: list[Json] = [
        {
            "id": service.name,
            "title": f"`{service.name}` meets the runbook",
            "points": share + (number < rest),
            "alert": list(symptoms_of(service, company)),
            "checks": [*placement_of(service, company), *content_of(service, company), *_container_of(service)],
        }
        for number, service in enumerate(company.services)
    ]
    title = "The nodes and the policies meet the runbook too"
    last = {"id": LAST_GOAL, "title": title, "points": 100 - _POINTS_FOR_ALERTS, "judged-last": True}
    return [*goals, last | {"checks": [check("no-handmade-nodes")]}]


def guards_of(company: Company) -> list[Json]:
    confined = [service for service in company.services if service.requires_pool]
    rest = [*map(_may_use_its_whole_pool, confined), *_policies(company)]
    facts = check("nodes-unchanged", nodes=company.workers, labels=_TRUE_LABELS, taints=False)
    guards = [
        {
            "id": "nodes",
            "title": "Do not break a node that was right",
            "checks": [*nodes_of(company), facts],
        },
        {"id": "policies", "title": "Do not break anything else that was right", "checks": rest},
    ]
    for service in company.services:
        if service.stays_up:
            title = f"Never take `{service.name}` below {service.stays_up} ready pods"
            checks = [about(service, "stays-ready", at_least=service.stays_up)]
            guards.append({"id": "stays-up", "title": title, "checks": checks})
    return guards


def _may_use_its_whole_pool(service: Service) -> Json:
    volume, pool = service.volume, service.pool
    reach = {"nodes": [node.name for node in pool.nodes if node.zone == volume.zone]} if volume else {}
    return about(service, "can-run-on", label=pool.label, new_node=False, **reach)


def symptoms_of(service: Service, company: Company) -> Iterator[Json]:
    """What monitoring could see. These messages come first, so they must not give a cause."""
    if service.is_agent:
        yield about(service, "on-every-node", nodes=company.workers)
        yield about(service, "ready")
        return
    yield about(service, "ready", replicas=service.replicas)
    yield about(service, "runs-on", nodes=service.pool.names or [service.pool.label])
    if service.spread == "zone":
        yield about(service, "survives-zone-loss", leaves=service.left_after_zone_loss)
    elif service.spread:
        yield about(service, "survives-node-loss")
    if service.has_budget:
        yield about(service, "budget", keeps=service.replicas - 1)
    if service.is_exposed:
        yield about(
            service, "serves", service=service.name, port=SERVICE_PORT, listens_on=service.port, symptom_only=True
        )
    if group := service.pool.group:
        yield check("would-shrink", group=group.name, to=group.size)


def placement_of(service: Service, company: Company) -> Iterator[Json]:
    pool = service.pool
    yield about(service, "scheduler-placed")
    yield check("fields", object=service.reference, equal={"spec.template.spec.schedulingGates": None})
    if service.requires_pool:
        yield about(service, "confined", label=pool.label)
    elif not service.is_agent:
        yield about(service, "kept-off", nodes=[name for each in company.reserved_pools for name in each.names])
    tainted = [each for each in (company.pools if service.is_agent else [pool]) if each.taint]
    yield from (about(service, "tolerates", taint=each.taint) for each in tainted)
    yield about(service, "tolerates-only", taint_keys=list(dict.fromkeys(each.taint_key for each in tainted)))
    if service.spread == "one-per-node":
        yield about(service, "one-per-node")
    elif service.spread:
        yield about(service, "spread-rule", **({"topology_key": ZONE} if service.spread == "zone" else {}))
    if service.must_roll_out:
        yield about(service, "can-roll-out", available=service.replicas - 1)
    if service.beside:
        yield about(service, "beside", other=service.beside.reference)


def size_of(service: Service) -> Json:
    sizes = {"cpu": cpu_text(service.cpu), "memory": memory_text(service.memory)}
    exactly = {resource: {"at-least": size, "at-most": size} for resource, size in sizes.items()}
    # A RuntimeClass adds its overhead to the whole pod.
    return about(service, "requests", **exactly, **({"container": service.name} if service.runtime else {}))


def content_of(service: Service, company: Company) -> Iterator[Json]:
    yield size_of(service)
    yield about(service, "runs-image", image=service.image)
    if service.has_command:
        # The staged command may be the fault, so it is no measure.
        yield about(service, "runs-command", image=service.image, command=list(COMMAND))
    else:
        yield about(service, "workload-intact", may_change=["image", "requests", "replicas", "claims"])
    if service.volume:
        yield about(service, "mounts", volume=service.volume.name)
    if service.setting:
        yield about(service, "variable", name=service.setting.variable, value=service.setting.value)
    if service.priority:
        yield about(service, "priority", class_name=service.priority.name)
    if service.runtime:
        named = {"spec.template.spec.runtimeClassName": service.runtime.name}
        yield check("fields", object=service.reference, equal=named)
    if company.quota and company.quota.namespace == service.namespace:
        yield about(service, "within-policies")


def _main_container(service: Service) -> str:
    """As a JSONPath. By its image, since a container's name can be moved to another program."""
    image = service.image.replace(".", "[.]")
    return f"{_POD}.containers[?match(@.image, '(docker[.]io/)?(library/)?{image}')]"


def _container_of(service: Service) -> Iterator[Json]:
    asked = {"port": service.port, "paths": [service.path] if service.program else list(NGINX_PATHS)}
    if service.is_probed:
        yield about(service, "probe", kind="readiness", acts_within=READINESS_ACTS_WITHIN, **asked)
    if program := service.program:
        yield about(
            service, "probe", kind="liveness", acts_within=LIVENESS_ACTS_WITHIN, first_acts_within=START_WITHIN, **asked
        )
        yield about(service, "limits", memory={"at-most": memory_text(service.most_memory)})
        if program.file:
            yield _reads(service, program.file)
    if service.is_hardened:
        yield about(service, "restricted")
        writable = f"{_POD}.containers[?@.securityContext.readOnlyRootFilesystem != true].name"
        wanted = "every container to have a read-only root filesystem"
        yield check("fields", object=service.reference, equal={writable: None}, wanted=wanted)


def _reads(service: Service, file: SettingsFile) -> Json:
    """The whole volume may be mounted as the folder, or its one file by `subPath`."""
    as_folder = f"match(@.mountPath, '{file.folder}/?') && !@.subPath"
    as_file = f"@.mountPath == '{file.path}' && @.subPath == '{file.name}'"
    volume = f"{_POD}.volumes[?@.name == '{SETTINGS_VOLUME}'].configMap"
    equal = {
        f"{_main_container(service)}.volumeMounts[?({as_folder}) || ({as_file})].name": SETTINGS_VOLUME,
        f"{volume}.name": file.config_map,
        f"{volume}.items[?@.key != @.path].path": None,
    }
    wanted = f"the volume {SETTINGS_VOLUME} to be the ConfigMap {file.config_map}, and to give the program {file.path}"
    return check("fields", object=service.reference, equal=equal, wanted=wanted)


def nodes_of(company: Company) -> Iterator[Json]:
    yield check("node-state", nodes=[CONTROL_PLANE_NODE], taints=[f"{CONTROL_PLANE}:NoSchedule"])
    for pool in company.pools:
        for node in pool.machines:
            state: Json = {"labels": {pool.key: pool.name, ZONE: node.zone}}
            if pool.taint:
                state["taints"] = [pool.taint]
            if node is pool.spare:
                state["cordoned"] = True
            yield check("node-state", nodes=[node.name], **state)


def _policies(company: Company) -> Iterator[Json]:
    for group in filter(None, (pool.group for pool in company.pools)):
        for end, nodes in (("min", group.min), ("max", group.max)):
            yield check("node-group", group=group.name, **{end: {"at-least": nodes, "at-most": nodes}})
    if quota := company.quota:
        for key, size in quota.hard.items():
            yield check(
                "quantities", object=f"{quota.namespace}/resourcequota/{quota.name}", equal={f"spec.hard.{key}": size}
            )
    if limits := company.limits:
        for key, mebibytes in (("min", limits.least_memory), ("default", limits.default_memory_limit)):
            equal = {f"spec.limits.{key}.memory": memory_text(mebibytes)}
            yield check("quantities", object=f"{limits.namespace}/limitrange/{limits.name}", equal=equal)
    for service in company.services:
        if service.is_hardened:
            labels = {f"metadata.labels.{key}": value for key, value in ENFORCED.items()}
            yield check("fields", object=f"namespace/{service.namespace}", equal=labels)
        if file := service.program and service.program.file:
            named = f"{service.namespace}/configmap/{file.config_map}"
            yield check("fields", object=named, equal={f"data.{file.name}": file.text})
        if priority := service.priority:
            yield check("fields", object=f"priorityclass/{priority.name}", equal={"value": priority.value})
        if runtime := service.runtime:
            named = f"runtimeclass/{runtime.name}"
            yield check("quantities", object=named, equal={"overhead.podFixed.cpu": cpu_text(runtime.overhead)})
            yield check("fields", object=named, equal={"scheduling.nodeSelector": None})
        if volume := service.volume:
            named = f"persistentvolume/{volume.name}"
            yield check("quantities", object=named, equal={"spec.capacity.storage": f"{volume.gibibytes}Gi"})
            kept = {"spec.storageClassName": volume.storage_class, "spec.accessModes": ["ReadWriteOnce"]}
            yield check("fields", object=named, equal=kept)
    if company.finished_job:
        yield check("unchanged", objects=[f"{OPS}/job/{company.finished_job}"])
    if company.standby:
        yield check("unchanged", objects=[f"{OPS}/deployment/{company.standby}"])
