"""An imported cluster's objects, as a person would want to read them."""

from collections.abc import Sequence
from typing import Any

import yaml

from schedlab_clusters.kube.objects import Json, is_ready

from ...twin.pod_specs import filled, without


class _Readable(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def as_yaml(documents: Sequence[Any]) -> str:
    return yaml.dump_all(documents, Dumper=_Readable, sort_keys=False, allow_unicode=True, width=116)


def manifest_of(obj: Json) -> Json:
    """Without what loading it brings about anyway."""
    metadata = filled(without(obj["metadata"], "creationTimestamp"))
    manifest = {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "metadata": metadata} | without(obj, "metadata")
    if obj["kind"] == "Pod":
        manifest["spec"] = without(obj["spec"], "priority", "preemptionPolicy", "overhead")
    return without(manifest, "status") if is_ready(obj) else manifest
