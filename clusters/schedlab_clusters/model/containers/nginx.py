"""Why the official nginx image exits at its start, where it cannot write its temporary folders or its process id."""

from ...kube.objects import Json, items

_CACHE = "/var/cache/nginx"
_TEMPORARY = [f"{_CACHE}/{name}_temp" for name in ("client", "proxy", "fastcgi", "uwsgi", "scgi")]
_PID_FILE = "/run/nginx.pid"
_ALWAYS_READ_ONLY = {"configMap", "secret", "projected", "downwardAPI"}
READ_ONLY = "30: Read-only file system"
NOT_PERMITTED = "13: Permission denied"


def has_own_configuration(container: Json) -> bool:
    """Only the main file can move the paths that nginx writes."""
    return _mount_of(container, "/etc/nginx/nginx.conf") is not None


def write_failure(pod: Json, container: Json, outside_volumes: str) -> str | None:
    """The line that it logs. `outside_volumes` is the error of a write to the image's own folders, if there is one."""

    def error(mount: Json | None) -> str:
        if mount is None:
            return outside_volumes
        volume: Json = next((each for each in items(pod, "spec", "volumes") if each["name"] == mount["name"]), {})
        return READ_ONLY if mount.get("readOnly") or volume.keys() & _ALWAYS_READ_ONLY else ""

    for folder in _TEMPORARY:
        mount = _mount_of(container, folder)
        hides_the_parent = mount and len(_place(mount)) < len(_CACHE)
        if why := "2: No such file or directory" if hides_the_parent else error(mount):
            return f'nginx: [emerg] mkdir() "{folder}" failed ({why})'
    why = error(_mount_of(container, _PID_FILE))
    return f'nginx: [emerg] open() "{_PID_FILE}" failed ({why})' if why else None


def _mount_of(container: Json, path: str) -> Json | None:
    above = [mount for mount in items(container, "volumeMounts") if f"{path}/".startswith(f"{_place(mount)}/")]
    return max(above, key=_place, default=None)


def _place(mount: Json) -> str:
    """In the image, /var/run is a link to /run."""
    path: str = mount["mountPath"].rstrip("/")
    return "/run" if path == "/var/run" else path
