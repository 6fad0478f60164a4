"""What a new PersistentVolumeClaim gets: the default StorageClass, and the volume that it names."""

from copy import deepcopy

from ...kube.index import Index
from ...kube.objects import Json, annotations_of, name_of
from ..scheduling.claims import BIND_COMPLETED, volume_name

_DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"


def admitted_claim(claim: Json, index: Index) -> Json:
    claim = deepcopy(claim)
    defaults = [c for c in index.of_kind("StorageClass") if annotations_of(c).get(_DEFAULT_CLASS) == "true"]
    if defaults and claim["spec"].get("storageClassName") is None:
        claim["spec"]["storageClassName"] = name_of(defaults[-1])
    if index.named("PersistentVolume", "", volume_name(claim)):
        claim["metadata"]["annotations"] = {**annotations_of(claim), BIND_COMPLETED: "yes"}
    return claim
