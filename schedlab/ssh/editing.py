"""Lets the learner's own editor change a copy of a node's file."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

_EDITORS = ("vi", "vim", "nano", "editor")


def _editor(typed: str) -> list[str]:
    own = [os.environ.get(name, "") for name in ("VISUAL", "EDITOR")]
    # Without one of their own, the learner gets the one that they named, or else any that is installed.
    for command in map(shlex.split, filter(None, [*own, *([typed] if typed in _EDITORS else []), *_EDITORS])):
        if shutil.which(command[0]):
            return command
    raise SchedlabError("your computer has no editor. Install vim or nano, or set EDITOR")


def edit(typed: str, node: str, name: str, text: bytes) -> tuple[str, bytes]:
    """Returns the copy's path, and its text afterwards."""
    editor = _editor(typed)
    copy = Path(tempfile.mkdtemp(prefix=f"{node}-")) / (Path(name).name or "file")
    copy.write_bytes(text)
    # Ctrl-C is the editor's, and must not end the console under it.
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        subprocess.run([*editor, str(copy)], cwd=copy.parent)
    finally:
        signal.signal(signal.SIGINT, handler)
    try:
        return str(copy), copy.read_text(encoding="utf-8-sig").encode()
    except (OSError, UnicodeError) as error:
        raise SchedlabError(f"{error}\n{_kept(str(copy))}") from None


def _kept(copy: str) -> str:
    return f"The node's file is not changed. Your text is on your computer, in {copy}"


def finish(copy: str, *, is_saved: bool) -> None:
    if is_saved:
        shutil.rmtree(Path(copy).parent)
    else:
        print(_kept(copy), file=sys.stderr)
