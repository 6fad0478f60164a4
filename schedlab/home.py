"""Where schedlab keeps its state, and how it writes files there."""

import json
import logging
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file


@dataclass(unsafe_hash=True)
class Home:
    folder: Path

    def __post_init__(self) -> None:
        self.log = self.folder / "schedlab.log"
        self.identity = self.folder / "identity.json"
        self.exams = self.folder / "exams"
        self.drills = self.folder / "drills"  # the folder of each generated lab that was started
        self.revisions = self.folder / "revisions"  # a copy of each lab as it was when work on it began
        self.baseline = self.folder / "baseline.json"  # the running lab's cluster as it was staged

        # Everything that lab shells and kernels read. It is all made again when missing.
        self.tools = self.folder / "tools"
        self.kubeconfig = self.tools / "kubeconfig"
        self.running_lab = self.tools / "running-lab"  # its name, for prompts and shell scripts, while one runs
        self.running_variant = self.tools / "running-variant"
        self.journal_warning = self.tools / "journal-warning"  # not empty while saving fails, or is near a limit
        self.exam_end = self.tools / "exam-end"  # when an exam's kubectl starts to refuse, in seconds since 1970
        self.last_use = self.tools / "last-use"  # written whenever the learner uses the cluster
        self.idle_marker = self.tools / "idle"  # exists while the cluster is stopped for being idle

    @classmethod
    def default(cls) -> "Home":
        return cls(Path(os.environ.get("SCHEDLAB_HOME") or user_data_path("schedlab")).expanduser().absolute())

    def create(self) -> None:
        if os.pathsep in str(self.folder):
            raise SchedlabError(f"{self.folder} has a colon, which PATH cannot hold. Choose another SCHEDLAB_HOME.")
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.tools.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise SchedlabError(f"Cannot use {self.folder}: {error.strerror}. Choose another SCHEDLAB_HOME.") from error


def write_record(path: Path, format_version: int, content: dict[str, Any]) -> None:
    write_file(path, json.dumps({"format": format_version, **content}, indent=1) + "\n")


def read_record(path: Path, format_version: int) -> dict[str, Any] | None:
    """None if there is no such file. One that cannot be read is left as it is."""
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except (ValueError, RecursionError) as error:
        raise damaged(path, str(error)) from error
    if not isinstance(content, dict) or not isinstance(found := content.pop("format", None), int):
        raise damaged(path, "it has no format number")
    if found > format_version:
        raise SchedlabError(f"{path} was written by a newer schedlab (format {found}). Upgrade schedlab to read it.")
    return content


def damaged(path: Path, why: str) -> SchedlabError:
    return SchedlabError(f"{path} is damaged: {why}. Fix it, or move it away to start again.")


def message_for(error: Exception) -> str:
    if isinstance(error, SchedlabError | OSError):
        return str(error)
    return f"schedlab failed with {error!r}. This is not your mistake. The details are in {Home.default().log}"


class _LogFile(logging.Handler):
    """Errors that schedlab works around go to the home's log, and not among the learner's output."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            Home.default().create()
            with Home.default().log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                print(time.strftime("%Y-%m-%d %H:%M:%S"), self.format(record), file=file)
        except (OSError, SchedlabError):
            print(self.format(record), file=sys.stderr)


logging.getLogger("schedlab").addHandler(_LogFile())
