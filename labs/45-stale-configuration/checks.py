"""Where a pod's settings come from. The built-in checks say only what they are now."""

from pathlib import PurePosixPath


def _find(objects, kind, namespace, name):
    for obj in objects:
        if (obj["kind"], obj["metadata"].get("namespace"), obj["metadata"]["name"]) == (kind, namespace, name):
            return obj
    return None


def _container(now, namespace, deployment):
    """The first container of its template, and the template's volumes by name."""
    found = _find(now, "Deployment", namespace, deployment)
    if not found:
        return {}, {}
    spec = found["spec"]["template"]["spec"]
    return spec["containers"][0], {volume["name"]: volume for volume in spec.get("volumes", [])}


def takes_variable(staged, now, namespace, deployment, variable, config_map, key):
    container, _ = _container(now, namespace, deployment)
    if entries := [entry for entry in container.get("env", []) if entry["name"] == variable]:
        source = entries[-1].get("valueFrom", {}).get("configMapKeyRef", {})
        if (source.get("name"), source.get("key")) == (config_map, key):
            return None
    return f"{deployment} does not take {variable} from {config_map}; wanted it to come from the key {key} there."


def follows_key(staged, now, namespace, deployment, path, config_map, key):
    container, volumes = _container(now, namespace, deployment)
    file = PurePosixPath(path)
    mounts = {PurePosixPath("/", mount["mountPath"]): mount for mount in container.get("volumeMounts", [])}
    # The deepest mount hides the others.
    place = next((each for each in (file, *file.parents) if each in mounts), None)
    if place and not (mounts[place].get("subPath") or mounts[place].get("subPathExpr")):
        volume = volumes.get(mounts[place]["name"], {})
        for source in (each.get("configMap", {}) for each in volume.get("projected", {}).get("sources", [volume])):
            items = source.get("items") or [{"key": key, "path": key}]
            if source.get("name") == config_map and any(i["key"] == key and place / i["path"] == file for i in items):
                if (_find(now, "ConfigMap", namespace, config_map) or {}).get("immutable"):
                    return f"{config_map} is immutable; wanted it to accept the next change."
                return None
    return f"The next change to {key} in {config_map} would not reach the running pods of {deployment}; wanted it to."
