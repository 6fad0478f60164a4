"""Reads a folder of static pods as a kubelet does: every file, whatever its ending, unless it is hidden."""

import json
from pathlib import Path

import yaml
from pydantic import ValidationError

from ...journal.steps import Step
from ...kube.objects import Json, namespace_of
from ...kube.pod_config import needs_of

_MAX_BYTES = 64 * 1024
_MAX_FILES = 50


def read_folder(node: str, folder: Path) -> tuple[list[Step], list[str]]:
    """Return a step for each pod, and an error message for each file that is rejected."""
    steps: dict[str, Step] = {}
    errors = []
    for path in sorted(folder.glob("[!.]*"))[:_MAX_FILES]:
        try:
            if path.is_file():
                step = _step(node, _manifest(path))
                if steps.setdefault(step.title, step) is not step:
                    errors.append(f"{path.name}: an earlier file has a pod of the same name")
        except ValidationError:
            errors.append(f"{path.name}: its name or namespace is not valid")
        except (KeyError, TypeError, AttributeError, RecursionError):
            errors.append(f"{path.name}: it does not have the structure of a Pod")
        except (OSError, ValueError, yaml.YAMLError) as error:
            errors.append(f"{path.name}: {' '.join(str(error).split())}")
    return list(steps.values()), errors


def _manifest(path: Path) -> Json:
    if path.stat().st_size > _MAX_BYTES:
        raise ValueError(f"it is larger than {_MAX_BYTES // 1024} KiB")
    data = path.read_bytes()
    # Aliases could make a small file into a huge pod.
    if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(data)):
        raise ValueError("the simulated kubelet reads no YAML aliases")
    first = next(filter(None, yaml.safe_load_all(data)), None)
    if not isinstance(first, dict) or (first.get("apiVersion"), first.get("kind")) != ("v1", "Pod"):
        raise ValueError("it is not a v1 Pod, and a kubelet runs nothing else")
    return dict(json.loads(json.dumps(first, default=str)))


def _step(node: str, manifest: Json) -> Step:
    if any(needs_of(manifest)) or manifest["spec"].get("serviceAccountName"):
        raise ValueError("a static pod cannot refer to ConfigMaps, Secrets or service accounts")
    metadata = {key: manifest["metadata"].get(key) or {} for key in ("labels", "annotations")}
    content = {"metadata": metadata, "spec": manifest["spec"]}
    name = manifest["metadata"]["name"]
    return Step(do="static-pod", node=node, namespace=namespace_of(manifest), name=name, content=content)


def write_manifest(folder: Path, step: Step) -> None:
    metadata = step.content["metadata"] | {"name": step.name, "namespace": step.namespace}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": step.content["spec"]}
    (folder / f"{step.namespace}-{step.name}.yaml").write_text(yaml.safe_dump(pod, sort_keys=False), encoding="utf-8")
