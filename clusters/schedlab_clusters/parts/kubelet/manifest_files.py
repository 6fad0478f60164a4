"""Reads static pods' manifests as a kubelet does: every file, whatever its ending."""

import hashlib
import json
from collections.abc import Mapping
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ...journal.steps import Segment
from ...kube.objects import Json, namespace_of
from ...kube.pod_config import needs_of
from ...model.machine.parsing import first_document

_MAX_FILES = 50
_NAMES = TypeAdapter(tuple[Segment, Segment])


class Manifest(NamedTuple):
    path: str
    namespace: str
    name: str
    content: Json

    @property
    def identity(self) -> str:
        return hashlib.sha256(json.dumps(self[1:], sort_keys=True).encode()).hexdigest()[:32]


def read_manifests(texts: Mapping[str, str]) -> tuple[list[Manifest], dict[str, str]]:
    """Return the pods, and by its path why each other file is rejected."""
    found: dict[tuple[str, str], Manifest] = {}
    errors = dict.fromkeys(list(texts)[_MAX_FILES:], f"the simulated kubelet reads only {_MAX_FILES} files")
    for path, text in list(texts.items())[:_MAX_FILES]:
        try:
            manifest = _manifest(path, first_document(text))
            if found.setdefault((manifest.namespace, manifest.name), manifest) is not manifest:
                errors[path] = "an earlier file has a pod of the same name"
        except ValidationError:
            errors[path] = "its name or namespace is not valid"
        except (KeyError, TypeError, AttributeError):
            errors[path] = "it does not have the structure of a Pod"
        except ValueError as error:
            errors[path] = str(error)
    return list(found.values()), errors


def _manifest(path: str, pod: object) -> Manifest:
    if not isinstance(pod, dict) or (pod.get("apiVersion"), pod.get("kind")) != ("v1", "Pod"):
        raise ValueError("it is not a v1 Pod, and a kubelet runs nothing else")
    if any(needs_of(pod)) or pod["spec"].get("serviceAccountName"):
        raise ValueError("a static pod cannot refer to ConfigMaps, Secrets or service accounts")
    namespace, name = _NAMES.validate_python((namespace_of(pod), pod["metadata"]["name"]))
    metadata = {key: {**(pod["metadata"].get(key) or {})} for key in ("labels", "annotations")}
    return Manifest(path, namespace or "default", name, {"metadata": metadata | {"name": name}, "spec": pod["spec"]})
