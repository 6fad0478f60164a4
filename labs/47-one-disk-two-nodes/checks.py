"""Whether a rollout can need one disk on two nodes. `can-roll-out` asks only whether the scheduler finds a node."""

REVISION = "pod-template-hash"


def _of_kind(objects, kind):
    return [obj for obj in objects if obj["kind"] == kind]


def _find(objects, kind, namespace, name):
    for obj in _of_kind(objects, kind):
        if (obj["metadata"].get("namespace"), obj["metadata"]["name"]) == (namespace, name):
            return obj
    return None


def _labels(obj):
    return obj["metadata"].get("labels", {})


def _selects(selector, labels):
    if selector is None:
        return False
    rules = [
        {"key": key, "operator": "In", "values": [value]} for key, value in selector.get("matchLabels", {}).items()
    ]
    for rule in rules + selector.get("matchExpressions", []):
        found = labels.get(rule["key"]) in rule["values"] if rule.get("values") else rule["key"] in labels
        if found != (rule["operator"] in ("In", "Exists")):
            return False
    return True


def _old_pod_goes_first(spec):
    """Or at least without waiting for the new one."""
    if spec["replicas"] != 1:
        return False
    if spec["strategy"]["type"] == "Recreate":
        return True
    surge, unavailable = (str(spec["strategy"]["rollingUpdate"][key]) for key in ("maxSurge", "maxUnavailable"))
    # A percentage of one pod is rounded down.
    return int(surge.rstrip("%")) == 0 or int(unavailable.rstrip("%")) >= (100 if "%" in unavailable else 1)


def _allows_one_node(term, deployment, now):
    """For a pod of the next revision, beside the pods that run now."""
    if REVISION in term.get("matchLabelKeys", []):
        return False
    namespaces = set(term.get("namespaces", []))
    if "namespaceSelector" in term:
        chosen = (each for each in _of_kind(now, "Namespace") if _selects(term["namespaceSelector"], _labels(each)))
        namespaces |= {each["metadata"]["name"] for each in chosen}
    elif not namespaces:
        namespaces = {deployment["metadata"]["namespace"]}
    used = {
        pod["spec"].get("nodeName")
        for pod in _of_kind(now, "Pod")
        if pod["metadata"]["namespace"] in namespaces
        and pod.get("status", {}).get("phase") not in ("Succeeded", "Failed")
        and not pod["metadata"].get("deletionTimestamp")
        and _selects(term.get("labelSelector"), _labels(pod))
    }
    domains = {node["metadata"]["name"]: _labels(node).get(term["topologyKey"]) for node in _of_kind(now, "Node")}
    allowed = {domains.get(name) for name in used} - {None}
    return sum(domain in allowed for domain in domains.values()) == 1


def needs_one_node(staged, now, namespace, deployment):
    if not (found := _find(now, "Deployment", namespace, deployment)):
        return f"There is no Deployment {deployment}; wanted one."
    if found["spec"].get("paused"):
        return f"{deployment} is paused; wanted its rollouts to continue."
    affinity = found["spec"]["template"]["spec"].get("affinity", {}).get("podAffinity", {})
    terms = affinity.get("requiredDuringSchedulingIgnoredDuringExecution", [])
    if _old_pod_goes_first(found["spec"]) or any(_allows_one_node(term, found, now) for term in terms):
        return None
    return f"The next rollout of {deployment} can get stuck in the same way; wanted it to finish by itself."


def same_volume(staged, now, namespace, claim):
    """As `unchanged`, for a volume that got its name during staging. Its reclaim policy may change."""
    name = _find(staged, "PersistentVolumeClaim", namespace, claim)["spec"]["volumeName"]
    before, after = (_find(objects, "PersistentVolume", None, name) for objects in (staged, now))
    if not after or after["metadata"].get("deletionTimestamp"):
        return f"The volume of {claim} was deleted; wanted it kept. Only a reset undoes that."
    if after["spec"]["accessModes"] != before["spec"]["accessModes"]:
        return f"The volume of {claim} has other access modes; wanted those that its disk supports."
    return None
