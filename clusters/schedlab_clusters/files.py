"""Writes files atomically, and checks for free disk space."""

import secrets
import shutil
from datetime import datetime
from pathlib import Path

from .errors import ClusterUnavailable

# Below this a cluster stops itself, once its journal is saved.
LAST_MEGABYTES = 10
# What may be free after such a stop: a failing etcd releases its spare log of 64 MB.
MEGABYTES_AFTER_RUNNING_OUT = LAST_MEGABYTES + 64


def require_room(folder: Path, megabytes: int) -> None:
    if (free := shutil.disk_usage(folder).free // 10**6) < megabytes:
        raise ClusterUnavailable(
            f"The disk that holds {folder} is too full for a cluster: {free} MB are free. "
            "Free some space, and start the lab again."
        )


def write_file(path: Path, content: str | bytes, *, mode: int = 0o600) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{secrets.token_hex(8)}")
    try:
        draft.touch(mode)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def set_aside(path: Path) -> Path:
    """Rename it, so that what is written in its place does not destroy it."""
    return path.rename(path.with_name(f"{path.name}.{datetime.now():%Y%m%d-%H%M%S-%f}.bak"))
