"""A company's intents as objects. One intent is written in several ways, so that no one style means healthy."""

from collections.abc import Iterator

from schedlab_clusters.kube.objects import CONTROL_PLANE, HOSTNAME, ZONE, Json

from ..chance import Chance
from ..setup import AUTOSCALER, NODE_GROUP, Setup
from . import placement
from .containers import ENFORCED, PORT_NAME, equip
from .intents import (
    CONTROL_PLANE_NODE,
    DATA_PATH,
    IMAGE,
    SERVICE_PORT,
    Company,
    Pool,
    Service,
    Volume,
    cpu_text,
    memory_text,
)

OPS = "ops"
_VERSIONS = {
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet"), "apps/v1"),
    "Job": "batch/v1",
    "HorizontalPodAutoscaler": "autoscaling/v2",
    "PodDisruptionBudget": "policy/v1",
    "PriorityClass": "scheduling.k8s.io/v1",
    "RuntimeClass": "node.k8s.io/v1",
    "StorageClass": "storage.k8s.io/v1",
}


def manifest(kind: str, namespace: str, name: str, /, **fields: object) -> Json:
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": _VERSIONS.get(kind, "v1"), "kind": kind, "metadata": metadata, **fields}


def container(name: str, cpu: int, memory: int) -> Json:
    return {
        "name": name,
        "image": IMAGE,
        "resources": {"requests": {"cpu": cpu_text(cpu), "memory": memory_text(memory)}},
    }


def workload(kind: str, namespace: str, name: str, replicas: int, pod: Json) -> Json:
    spec: Json = {} if kind == "DaemonSet" else {"replicas": replicas}
    spec |= {
        "selector": {"matchLabels": {"app": name}},
        "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
    }
    return manifest(kind, namespace, name, spec=spec | ({"serviceName": name} if kind == "StatefulSet" else {}))


def taint_of(pool: Pool) -> Json:
    return {"key": pool.taint_key, "value": pool.name, "effect": pool.effect}


def toleration_of(pool: Pool) -> Json:
    return {"key": pool.taint_key, "operator": "Equal", "value": pool.name, "effect": pool.effect}


def pod_for_pool(name: str, pool: Pool, cpu: int, memory: int) -> Json:
    pod: Json = {"containers": [container(name, cpu, memory)], "nodeSelector": {pool.key: pool.name}}
    return pod | ({"tolerations": [toleration_of(pool)]} if pool.taint else {})


def healthy_setup(company: Company) -> Setup:
    setup = Setup()
    for obj in (*_machines(company), *_policies(company), *_oddities(company)):
        setup.add(obj)
    # A pod that needs a neighbour comes after it, or it would first have to fail and wait.
    for service in sorted(company.services, key=lambda service: bool(service.beside)):
        setup.add(_workload_of(service, company))
    return setup


def _machines(company: Company) -> Iterator[Json]:
    yield manifest("Node", "", CONTROL_PLANE_NODE, spec={"taints": [{"key": CONTROL_PLANE, "effect": "NoSchedule"}]})
    for pool in company.pools:
        for node in pool.machines:
            spec = {"taints": [taint_of(pool)] if pool.taint else [], "unschedulable": node is pool.spare}
            made = manifest("Node", "", node.name, spec=spec)
            made["metadata"]["labels"] = {pool.key: pool.name, ZONE: node.zone}
            yield made
        if group := pool.group:
            yield manifest(NODE_GROUP, "", group.name, min=group.min, max=group.max, size=group.size)
            # The cluster brings it. These are the fields that a fault may patch.
            yield manifest(*AUTOSCALER, spec={"replicas": 1, "template": {"spec": {}}})


def _policies(company: Company) -> Iterator[Json]:
    namespaces = {service.namespace for service in company.services}
    for name in sorted(namespaces | ({OPS} if company.finished_job or company.standby else set())):
        made = manifest("Namespace", "", name)
        if any(service.is_hardened and service.namespace == name for service in company.services):
            made["metadata"]["labels"] = dict(ENFORCED)
        yield made
    # Volumes come early, so that the controller knows them when it sees their claims.
    for volume in filter(None, (service.volume for service in company.services)):
        yield manifest("StorageClass", "", volume.storage_class, provisioner="kubernetes.io/no-provisioner")
        yield _volume(volume)
    if quota := company.quota:
        yield manifest("ResourceQuota", quota.namespace, quota.name, spec={"hard": quota.hard})
    if limits := company.limits:
        least, default = ({"memory": memory_text(size)} for size in (limits.least_memory, limits.default_memory_limit))
        sizes = {"type": "Container", "min": least, "default": default, "defaultRequest": dict(least)}
        yield manifest("LimitRange", limits.namespace, limits.name, spec={"limits": [sizes]})
    for service in company.services:
        yield from _companions(service, Chance(company.key, "policy", service.name))


def _volume(volume: Volume) -> Json:
    terms = [{"matchExpressions": [placement.requirement(ZONE, "In", volume.zone)]}]
    spec = {
        "capacity": {"storage": f"{volume.gibibytes}Gi"},
        "accessModes": ["ReadWriteOnce"],
        "storageClassName": volume.storage_class,
        "persistentVolumeReclaimPolicy": "Retain",
        "hostPath": {"path": f"/var/lib/disks/{volume.name}", "type": "DirectoryOrCreate"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": terms}},
    }
    return manifest("PersistentVolume", "", volume.name, spec=spec)


def _companions(service: Service, chance: Chance) -> Iterator[Json]:
    if priority := service.priority:
        yield manifest("PriorityClass", "", priority.name, value=priority.value)
    if runtime := service.runtime:
        overhead = {"podFixed": {"cpu": cpu_text(runtime.overhead)}}
        yield manifest("RuntimeClass", "", runtime.name, handler="runc", overhead=overhead)
    if setting := service.setting:
        yield manifest("ConfigMap", service.namespace, setting.config_map, data={setting.variable: setting.value})
    if file := service.program and service.program.file:
        yield manifest("ConfigMap", service.namespace, file.config_map, data={file.name: file.text})
    if service.has_budget:
        limit: Json = chance.pick(({"maxUnavailable": 1}, {"minAvailable": service.replicas - 1}))
        spec: Json = limit | {"selector": {"matchLabels": {"app": service.name}}}
        yield manifest("PodDisruptionBudget", service.namespace, service.name, spec=spec)
    if service.is_exposed:
        ports = [{"port": SERVICE_PORT, "targetPort": chance.pick((service.port, PORT_NAME))}]
        yield manifest(
            "Service", service.namespace, service.name, spec={"selector": {"app": service.name}, "ports": ports}
        )
    if volume := service.volume:
        size: Json = {"requests": {"storage": f"{volume.gibibytes}Gi"}}
        claim = {"accessModes": ["ReadWriteOnce"], "storageClassName": volume.storage_class, "resources": size}
        yield manifest("PersistentVolumeClaim", service.namespace, volume.claim, spec=claim)


def _oddities(company: Company) -> Iterator[Json]:
    if name := company.finished_job:
        pod: Json = {"restartPolicy": "Never", "containers": [container(name, 50, 64) | {"command": ["true"]}]}
        yield manifest("Job", OPS, name, spec={"template": {"spec": pod}})
    if name := company.standby:
        pod = {"containers": [container(name, 100, 128)], "nodeSelector": {company.default_pool.key: "failover"}}
        yield workload("Deployment", OPS, name, 0, pod)


def _workload_of(service: Service, company: Company) -> Json:
    chance = Chance(company.key, "style", service.name)
    pod = _containers(service, company, chance)
    _place(pod, service, company, chance)
    equip(pod, service, chance)
    made = workload(service.kind, service.namespace, service.name, service.replicas, pod)
    release = f"{chance.between(1, 9)}.{chance.between(3, 40)}.0"
    made["spec"]["template"]["metadata"]["annotations"] = {"release": release}
    if service.kind == "Deployment" and service.volume:
        made["spec"]["strategy"] = {"type": "Recreate"}
    elif service.must_roll_out or service.pool.group:
        made["spec"]["strategy"] = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}
    return made


def _containers(service: Service, company: Company, chance: Chance) -> Json:
    main = container(service.name, service.cpu, service.memory)
    pod: Json = {"containers": [main]}
    if chance.percent(40) and not company.policies_of(service):
        main["resources"]["limits"] = {"memory": memory_text(service.memory * chance.between(1, 2))}
    if service.init_container:
        pod["initContainers"] = [container(service.init_container, 100, 128) | {"command": ["true"]}]
    if setting := service.setting:
        if chance.percent(60):
            source = {"configMapKeyRef": {"name": setting.config_map, "key": setting.variable}}
            main["env"] = [{"name": setting.variable, "valueFrom": source}]
        else:
            main["envFrom"] = [{"configMapRef": {"name": setting.config_map}}]
    if service.volume:
        pod["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": service.volume.claim}}]
        main["volumeMounts"] = [{"name": "data", "mountPath": DATA_PATH}]
    if service.priority:
        pod["priorityClassName"] = service.priority.name
    if service.runtime:
        pod["runtimeClassName"] = service.runtime.name
    return pod


def _place(pod: Json, service: Service, company: Company, chance: Chance) -> None:
    pool = service.pool
    if service.requires_pool:
        placement.require_label(pod, pool.key, pool.name, by_affinity=chance.percent(45))
    if service.is_agent:
        keys = dict.fromkeys(each.taint_key for each in company.pools if each.taint)
        pod["tolerations"] = [{"key": key, "operator": "Exists"} for key in keys]
    elif pool.taint:
        exact = toleration_of(pool)
        pod["tolerations"] = [chance.pick((exact, exact, {key: exact[key] for key in ("key", "operator", "value")}))]
    has_a_node_each = service.replicas < len(pool.nodes)
    if service.spread == "one-per-node" or (service.spread == "node" and has_a_node_each and chance.percent(50)):
        placement.set_affinity(
            pod, "podAntiAffinity", {placement.REQUIRED: [placement.pod_term(service.name, HOSTNAME)]}
        )
    elif service.spread:
        key = ZONE if service.spread == "zone" else HOSTNAME
        pod["topologySpreadConstraints"] = [placement.spread_constraint(service.name, key)]
    if other := service.beside:
        term = placement.pod_term(other.name, HOSTNAME)
        term |= {"namespaces": [other.namespace]} if other.namespace != service.namespace else {}
        placement.set_affinity(pod, "podAffinity", {placement.REQUIRED: [term]})
