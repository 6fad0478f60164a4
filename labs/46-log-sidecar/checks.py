"""Whether a container is a sidecar, and whether its lines are the application's and not only the same text."""

import json
import re
from pathlib import PurePosixPath


def _template(now, namespace, deployment):
    for obj in now:
        metadata = obj["metadata"]
        if (obj["kind"], metadata.get("namespace"), metadata["name"]) == ("Deployment", namespace, deployment):
            return obj["spec"]["template"]
    return {"spec": {"containers": []}}


def _containers(template):
    return [*template["spec"].get("initContainers", []), *template["spec"]["containers"]]


def _stored_at(template, container, path):
    """The volume that has this file of the container, and the file's path in that volume."""
    file = PurePosixPath(path)
    mounts = {
        PurePosixPath("/", mount["mountPath"]): mount
        for each in _containers(template)
        if each["name"] == container
        for mount in each.get("volumeMounts", [])
    }
    # The deepest mount hides the others.
    for place in (file, *file.parents):
        if mount := mounts.get(place):
            part = mount.get("subPath") or mount.get("subPathExpr") or ""
            return mount["name"], PurePosixPath(part) / file.relative_to(place)
    return None


def is_sidecar(staged, now, namespace, deployment, container, image):
    template = _template(now, namespace, deployment)
    found = next((each for each in _containers(template) if each["name"] == container), None)
    if not found:
        return f"{deployment} has no container {container}; wanted one."
    if found["image"].removeprefix("docker.io/").removeprefix("library/") != image:
        return f"{container} runs {found['image']}; wanted {image}."
    if found in template["spec"]["containers"]:
        return f"{container} is an ordinary container; wanted one that is started first and stopped last."
    if found.get("restartPolicy") != "Always":
        return f"{container} must end before the application starts; wanted it to keep running."
    return None


def share_file(staged, now, namespace, deployment, containers, path):
    template = _template(now, namespace, deployment)
    places = {name: _stored_at(template, name, path) for name in containers}
    for name, place in places.items():
        if place is None:
            return f"In {name}, {path} is in no volume; wanted it in one that both containers mount."
    if len(set(places.values())) > 1:
        return f"{' and '.join(containers)} have different files at {path}; wanted one file in one volume."
    return None


def keeps_reading(staged, now, namespace, deployment, container):
    """A log is graded in its first seconds. So this refuses only a command that plainly reads once."""
    for each in _containers(_template(now, namespace, deployment)):
        script = " ".join([*each.get("command", []), *each.get("args", [])])
        reads = re.search(r"\b(cat|head|tail)\b", script)
        goes_on = re.search(r"\b(while|until|for|watch)\b|\s-[\w+]*[fF]|--follow|\.sh\b", script)
        if each["name"] == container and reads and not goes_on:
            return f"{container} reads the file only once; wanted it to print new lines too."
    return None


def only_writer(staged, now, namespace, deployment, container, lines):
    template = _template(now, namespace, deployment)
    others = [each for each in _containers(template) if each["name"] != container]
    text = json.dumps([others, template.get("metadata", {}).get("annotations")])
    if copied := next((line for line in lines if line in text), None):
        return f'The template has "{copied}" outside the container {container}; wanted the line read from the file.'
    return None
