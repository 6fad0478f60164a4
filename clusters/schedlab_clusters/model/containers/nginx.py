"""Why the official nginx image exits at its start: a volume hides its files, or it has nowhere to write."""

from ...kube.objects import Json, items
from .mounts import is_hidden, is_read_only, mount_of, place_of

_CACHE = "/var/cache/nginx"
_TEMPORARY = [f"{_CACHE}/{name}_temp" for name in ("client", "proxy", "fastcgi", "uwsgi", "scgi")]
_PID_FILE = "/run/nginx.pid"
_CONFIGURATION = "/etc/nginx/nginx.conf"
_PROGRAM = "/usr/sbin/nginx"
# Its shell, and the loader that every program in the image needs.
_NEEDED_TO_START = ("/bin/sh", "/lib/loader")
_NO_SUCH_FILE = "2: No such file or directory"
READ_ONLY = "30: Read-only file system"
NOT_PERMITTED = "13: Permission denied"


def has_own_configuration(container: Json) -> bool:
    """Only the main file can move the paths that nginx writes."""
    return mount_of(container, _CONFIGURATION) is not None


def hidden_file_failure(pod: Json, container: Json) -> tuple[int, str] | None:
    """Its exit code, and the line that it logs."""
    if any(is_hidden(pod, container, path) for path in _NEEDED_TO_START):
        return 255, "exec /docker-entrypoint.sh: no such file or directory"
    if is_hidden(pod, container, _PROGRAM):
        return 127, "/docker-entrypoint.sh: exec: nginx: not found"
    if is_hidden(pod, container, _CONFIGURATION) and "-c" not in _words_of(container):
        return 1, f'nginx: [emerg] open() "{_CONFIGURATION}" failed ({_NO_SUCH_FILE})'
    return None


def _words_of(container: Json) -> list[str]:
    return " ".join(items(container, "command") + items(container, "args")).split()


def write_failure(pod: Json, container: Json, outside_volumes: str) -> str | None:
    """The line that it logs. `outside_volumes` is the error of a write to the image's own folders, if there is one."""

    def error(mount: Json | None) -> str:
        if mount is None:
            return outside_volumes
        return READ_ONLY if is_read_only(pod, mount) else ""

    for folder in _TEMPORARY:
        mount = mount_of(container, folder)
        hides_the_parent = mount and len(place_of(mount)) < len(_CACHE)
        if why := _NO_SUCH_FILE if hides_the_parent else error(mount):
            return f'nginx: [emerg] mkdir() "{folder}" failed ({why})'
    why = error(mount_of(container, _PID_FILE))
    return f'nginx: [emerg] open() "{_PID_FILE}" failed ({why})' if why else None
