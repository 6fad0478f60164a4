"""Which of a container's volumes holds a path, and what can be known of that volume."""

from ...kube.file_paths import absolute, is_within
from ...kube.objects import Json, dig, items

CONFIGURATION_VOLUMES = {"configMap", "secret", "projected", "downwardAPI"}  # they are always read-only
_MAY_BE_READ_ONLY = ("persistentVolumeClaim", "nfs", "csi")


def place_of(mount: Json) -> str:
    """Its path as the runtime reads it. In the usual images, /var/run is a link to /run."""
    path = absolute(mount["mountPath"])
    return "/run" if path == "/var/run" else path


def mount_of(container: Json, path: str) -> Json | None:
    above = [mount for mount in items(container, "volumeMounts") if is_within(path, place_of(mount))]
    return max(above, key=place_of, default=None)


def volume_of(pod: Json, mount: Json) -> Json:
    return next((each for each in items(pod, "spec", "volumes") if each["name"] == mount["name"]), {})


def is_read_only(pod: Json, mount: Json) -> bool:
    volume = volume_of(pod, mount)
    is_marked = mount.get("readOnly") or any(dig(volume, source, "readOnly") for source in _MAY_BE_READ_ONLY)
    return bool(is_marked or volume.keys() & CONFIGURATION_VOLUMES)
