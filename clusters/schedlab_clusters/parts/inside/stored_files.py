"""Between files in memory and their form in a journal."""

import base64
from collections.abc import Mapping

from ...kube.file_paths import absolute
from ...shell.files import Entry
from .steps import StoredFile


def stored(entry: Entry) -> StoredFile:
    return StoredFile(data=base64.b64encode(entry.data).decode(), kind=entry.kind, mode=entry.mode & 0o7777)


def entries_of(content: Mapping[str, StoredFile | None]) -> dict[str, Entry | None]:
    return {
        absolute(path): Entry(base64.b64decode(file.data), file.kind, file.mode) if file else None
        for path, file in content.items()
    }
