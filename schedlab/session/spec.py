"""Which lab, in which variant and for whom."""

import getpass
import hashlib
import json
import logging
import os
import re
import shlex
import unicodedata
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from schedlab_clusters.backends import DEFAULT
from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..runner.journal import SUFFIX, Journal, read_journal
from ..scenario.catalog import lab_folders
from ..scenario.loading import Scenario

TWIN = "twin-"  # a digest of the twin follows
SHARED_ACCOUNTS = ("jovyan", "root")
BLANK_ID = "This assignment needs your student id. Type it in the notebook's first cell, or give --student ID."
# Hints are stored under a digest of these, in this order, so they can never change.
_KEY_FIELDS = dict(lab="", cluster="", folder="", seed=0, student="", assignment="", nodes=0, zones=0, task="")  # noqa: C408


class WorkId(NamedTuple):
    """Whose work on what a journal holds."""

    lab: str
    seed: int = 0
    student: str = ""
    assignment: str = ""


@dataclass(frozen=True)
class Spec:
    """All that it takes to stage the same thing again. The names of all specs' fields are stored in session.json."""

    lab: str
    cluster: str = DEFAULT.name

    @property
    def shown_name(self) -> str:
        return self.lab

    @property
    def progress_name(self) -> str:
        """In progress.json and on a board."""
        return self.lab

    @property
    def work_id(self) -> WorkId:
        return WorkId(self.lab)

    @property
    def variant_key(self) -> str:
        """The same for the same work on any back end."""
        fields = _KEY_FIELDS | asdict(self) | {"cluster": ""}
        return hashlib.sha256(json.dumps(list(fields.values())).encode()).hexdigest()[:12]

    def start_command(self, last: "Spec | None") -> str:
        """What opens this very work again, after the lab that was started last."""
        cluster = [] if self.cluster == DEFAULT.name else ["--cluster", self.cluster]
        return shlex.join(["schedlab", *self._start_words(last), *cluster])

    def _start_words(self, last: "Spec | None") -> list[str]:
        raise NotImplementedError

    def owns(self, journal: Journal) -> bool:
        theirs = WorkId(journal.lab, journal.seed, plain_id(journal.student), journal.assignment)
        return theirs == self.work_id._replace(student=plain_id(self.work_id.student))


@dataclass(frozen=True, kw_only=True)
class PlaygroundSpec(Spec):
    nodes: int
    zones: int = 0

    @property
    def work_id(self) -> WorkId:
        """Each shape has its own work. The last two digits of the seed are the zones."""
        return WorkId(self.lab, self.nodes * 100 + self.zones)

    def _start_words(self, last: Spec | None) -> list[str]:
        zones = ["--zones", str(self.zones)] if self.zones else []
        return ["playground", "--nodes", str(self.nodes), *zones]


class TwinSpec(Spec):
    def _start_words(self, last: Spec | None) -> list[str]:
        return ["playground", "--from", self.lab]


@dataclass(frozen=True, kw_only=True)
class LabSpec(Spec):
    """A graded lab or drill. An assignment's lab and an exam's task are special cases of it."""

    folder: str
    seed: int = 0
    student: str = ""  # the id that the seed follows from, if one was given

    @property
    def work_id(self) -> WorkId:
        return WorkId(self.lab, self.seed, self.student)

    def in_assignment(self, assignment: str) -> "LabSpec":
        return AssignmentSpec(**asdict(self), assignment=assignment) if assignment else self

    def _start_words(self, last: Spec | None) -> list[str]:
        is_known = Path(self.folder) in (*lab_folders(), (Home.default().drills / self.lab).resolve())
        words = ["start", self.lab if is_known else self.folder]
        # With neither option, `start` keeps the variant that was started last.
        is_ambiguous = isinstance(last, LabSpec) and last.folder == self.folder and last.seed != self.seed
        if self.student:
            words += ["--student", self.student]
        elif self.seed or is_ambiguous or os.environ.get("SCHEDLAB_STUDENT"):
            words += ["--seed", str(self.seed)]
        return words


@dataclass(frozen=True, kw_only=True)
class AssignmentSpec(LabSpec):
    assignment: str

    @property
    def progress_name(self) -> str:
        """Every assignment may have a task-1 and a drill."""
        return f"{self.assignment}/{self.lab}" if re.fullmatch(r"task-\d+|drill", self.lab) else self.lab

    @property
    def work_id(self) -> WorkId:
        return WorkId(self.lab, self.seed, self.student, self.assignment)


@dataclass(frozen=True, kw_only=True)
class TaskSpec(LabSpec):
    task: str  # the exam's number, and the task's: 3/task-2

    @property
    def shown_name(self) -> str:
        """A lab's name reveals its cause, so an exam task is shown by its number."""
        return self.task.rpartition("/")[2]

    def start_command(self, last: Spec | None) -> str:
        return "schedlab exam"


def started_from(folder: str, spec: Spec | None) -> LabSpec | None:
    """The spec, if it is a variant of the lab in this folder. An exam's task does not count as one."""
    if isinstance(spec, LabSpec) and not isinstance(spec, TaskSpec) and spec.folder == folder:
        return spec
    return None


def plain_id(student: str) -> str:
    """An id is the same one in any letter case, and however its accents were typed."""
    return unicodedata.normalize("NFC", student.strip().casefold())


def hub_login(account: str) -> str:
    """The Littlest JupyterHub puts this before each login, to make its Unix account's name."""
    return account.removeprefix("jupyter-")


def seed_for(student: str, assignment: str, lab: str) -> int:
    """Released courses depend on this, so it can never change."""
    digest = hashlib.sha256(json.dumps([plain_id(student), assignment, lab]).encode()).digest()
    return 1 + int.from_bytes(digest[:6])


def chosen_cluster(asked: str | None, in_use: str = "") -> str:
    return (asked or os.environ.get("SCHEDLAB_CLUSTER", "").strip() or in_use or DEFAULT.name).strip().lower()


def names_of_user() -> list[str]:
    """Their Unix account's name, and on a hub, their login."""
    return [getpass.getuser(), *filter(None, [os.environ.get("JUPYTERHUB_USER")])]


def usual_id() -> str:
    """The name under which nbgrader collects this user's work: their Unix account's, unless all users share that."""
    account, *login = names_of_user()
    return login[0] if login and _is_shared(account) else account


def _is_shared(account: str) -> bool:
    """A hub that runs everyone under one account gives each a container, or else a home that is not the account's."""
    if account in SHARED_ACCOUNTS or "JUPYTER_IMAGE_SPEC" in os.environ:
        return True
    accounts_home = os.path.expanduser(f"~{account}")  # noqa: PTH111 (Path's method raises for an unknown account)
    return accounts_home.startswith("/") and Path(accounts_home).resolve() != Path.home().resolve()


def id_in_journal(path: Path, *, is_own: bool = True) -> str:
    try:
        return read_journal(path, is_own=is_own).student if path.is_file() else ""
    except SchedlabError as error:
        logging.getLogger(__name__).warning("%s", error)
        return ""


def _id_in_assignment(scenario: Scenario) -> str:
    """Work goes on under the id that it was begun under. An assignment is handed in whole, so its other labs count."""
    own = scenario.folder.parent.parent / f"{scenario.name}{SUFFIX}"
    if scenario.asks_id:
        if not (typed := id_in_journal(own)):
            raise SchedlabError(BLANK_ID)
        return typed
    names = set(map(plain_id, names_of_user()))
    earlier = map(id_in_journal, [own, *sorted(own.parent.glob(f"*{SUFFIX}"))])
    return next((name for name in earlier if plain_id(name) in names), usual_id())


def spec_for(scenario: Scenario, cluster: str, seed: int | None, student: str) -> LabSpec:
    if not (student := student.strip()) and seed is None:
        student = os.environ.get("SCHEDLAB_STUDENT", "").strip()
    if seed is not None and (student or scenario.assignment):
        raise SchedlabError("A student's variant follows from their id. Leave out the seed.")
    if scenario.assignment and not student:
        student = _id_in_assignment(scenario)
    if len(student) > 200 or not student.isprintable():
        raise SchedlabError("A student id is one line of at most 200 characters.")
    if student:
        seed = seed_for(student, scenario.assignment, scenario.name)
    if not 0 <= (seed or 0) < 2**63:
        raise SchedlabError("A seed is a whole number from 0 to 2**63 - 1.")
    spec = LabSpec(scenario.name, cluster, folder=str(scenario.folder), seed=seed or 0, student=student)
    return spec.in_assignment(scenario.assignment)
