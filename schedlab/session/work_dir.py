"""Where a learner's work on a lab is kept: its journal, and the files that are theirs to edit."""

import logging
import shutil
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import set_aside, write_file
from schedlab_clusters.journal.commands import Copies, Journaling
from schedlab_clusters.kube.objects import Json
from schedlab_clusters.parts.machine.commands import Console

from ..home import Home
from ..progress_messages import say
from ..runner.journal import FORMAT, Journal, read_journal
from ..scenario.loading import Scenario
from .provenance import as_found_elsewhere, as_found_in_home, identity_of, likeness
from .spec import Spec


@dataclass(frozen=True)
class WorkDir:
    home: Home
    spec: Spec
    journal: Path  # the home's own copy, which holds everything and outlasts any notebook
    folder: Path  # where the learner works. It has the copy of the journal that may be handed in

    @property
    def files_folder(self) -> Path:
        return self.folder / f"{self.spec.shown_name}-files"

    def _shared_journals(self) -> list[Path]:
        return [] if self.folder == self.journal.parent else [self.folder / self.journal.name]

    def saved_work(self) -> Journal | None:
        """The newest of this learner's journals. One beside the notebook may have come from another computer."""
        found, damaged = self._read_journals()
        own = {path: journal for path, journal in found.items() if self.spec.owns(journal)}
        if damaged and not own:
            raise SchedlabError(f"{next(iter(damaged.values()))} It is left as it is. Repair it, or move it away.")
        for path, journal in found.items():
            if path not in own and journal.student and journal.steps:
                raise SchedlabError(
                    f"{path} holds the work of {journal.student} on another variant of this lab, and would be "
                    "overwritten. If it is yours, start the lab under that student id. Otherwise move it away."
                )
        return own[max(own, key=lambda path: path.stat().st_mtime_ns)] if own else None

    def has_work_from_elsewhere(self) -> bool:
        """Whether the newest journal has steps that the home's lacks."""
        saved = self.saved_work()
        # It is read last, since the running cluster writes it first.
        in_home = self._read_journals()[0].get(self.journal)
        return bool(saved and saved.steps) and not _includes(in_home, saved)

    def set_aside_others(self, taken_up: Journal | None) -> None:
        """Keep whatever the work that is taken up would overwrite and does not include."""
        found, damaged = self._read_journals()
        for path in damaged:
            _set_aside(path, "cannot be read")
        for path, journal in found.items():
            if journal.steps and not _includes(taken_up, journal) and not self._is_kept_elsewhere(journal):
                _set_aside(path, "holds other work than the journal that is resumed")
        # The files in a folder go with the journal that is beside them.
        own_journal = found.get(self.folder / self.journal.name)
        if own_journal and self.files_folder.exists() and not _have_the_same_files(own_journal, taken_up):
            _set_aside(self.files_folder, "belongs to older work or to another variant")

    def _is_kept_elsewhere(self, journal: Journal) -> bool:
        """Work on another variant usually has its own copy in the home."""
        path = self.journal.parents[1] / f"{journal.lab}-{journal.seed}" / self.journal.name
        try:
            kept = read_journal(path, is_own=True) if path != self.journal and path.is_file() else None
        except SchedlabError as error:
            logging.getLogger(__name__).warning("%s", error)
            return False
        return bool(kept and _includes(kept, journal) and kept.shared().files == journal.shared().files)

    def _read_journals(self) -> tuple[dict[Path, Journal], dict[Path, SchedlabError]]:
        read, damaged = {}, {}
        # The home's is read last, so that it has all the steps that a running cluster has written to the other.
        for path in filter(Path.exists, [*self._shared_journals(), self.journal]):
            try:
                read[path] = read_journal(path, is_own=True)
            except SchedlabError as error:
                # A newer schedlab can read it, and it may be the newer work.
                if "newer schedlab" in str(error):
                    raise
                damaged[path] = error
        found = {}
        if self.journal in read:
            found[self.journal] = as_found_in_home(read.pop(self.journal), self.home)
        for path, journal in read.items():
            found[path] = as_found_elsewhere(journal, found.get(self.journal))
        return found, damaged

    def as_own(self, journal: Journal) -> Journal:
        """For a journal that `saved_work` gave, whose steps say where they came from."""
        return journal.model_copy(update={"format": FORMAT, "home": identity_of(self.home)})

    def write_journals(self, journal: Journal) -> None:
        own = self.as_own(journal)
        write_file(self.journal, own.as_text())
        for path in self._shared_journals():
            write_file(path, own.shared().as_text(), mode=0o644)

    def adopt_playground_of_any_shape(self) -> None:
        """With format 2, a home had one journal for whichever playground ran last."""
        older = self.journal.parents[1] / f"{self.spec.lab}-0" / self.journal.name
        if older.is_file() and not self.journal.exists():
            journal = as_found_in_home(read_journal(older, is_own=True), self.home)
            self.write_journals(journal.model_copy(update={"seed": self.spec.work_id.seed}))
            set_aside(older)

    def lay_out_files(self, cluster: Cluster, scenario: Scenario, saved: Journal | None, *, discard: bool) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, original in scenario.files.items():
            if discard or not (self.files_folder / name).exists():
                write_file(self.files_folder / name, saved.files.get(name, original) if saved else original, mode=0o644)
        if folders := self.manifest_folders(scenario):
            if discard:
                for folder in folders.values():
                    shutil.rmtree(folder, ignore_errors=True)
            cluster.call(Console.follow_manifests, folders)

    def manifest_folders(self, scenario: Scenario) -> dict[str, Path]:
        nodes = (node.name for node in scenario.layout.nodes if node.manifest_folder)
        return {node: self.files_folder / node / "manifests" for node in nodes}

    def read_files(self, scenario: Scenario) -> dict[str, str]:
        """A file that is missing is left out."""
        paths = (self.files_folder / name for name in scenario.files)
        return {path.name: path.read_text(encoding="utf-8-sig", errors="replace") for path in paths if path.is_file()}

    def start_saving(self, cluster: Cluster, scenario: Scenario, head: Json, warning_file: Path) -> None:
        whose = {key: value for key, value in self.spec.work_id._asdict().items() if value != ""}
        versions = {"revision": str(scenario.revision), "schedlab": version("schedlab")}
        head = {"format": FORMAT} | whose | versions | {"home": identity_of(self.home)} | head
        files = {name: self.files_folder / name for name in scenario.files}
        copies = Copies(
            own=self.journal,
            shared=self._shared_journals(),
            graded_secrets=scenario.graded_secrets,
            graded_files=scenario.graded_files,
        )
        cluster.call(Journaling.save_to, head, copies, files, warning_file)
        # The home's journal now follows this folder. Its own files would be stale when a terminal next starts the lab.
        if self.folder != self.journal.parent and (stale := self.journal.with_name(self.files_folder.name)).exists():
            set_aside(stale)


def _includes(whole: Journal | None, part: Journal | None) -> bool:
    if not whole or not part or whole.seed != part.seed:
        return False
    last = part.steps[-1]
    return any(step.time == last.time and likeness(step) == likeness(last) for step in whole.steps)


def _have_the_same_files(one: Journal, other: Journal | None) -> bool:
    def files(journal: Journal) -> object:
        return journal.seed, journal.files, [likeness(s) for s in journal.steps if s.do == "node-files"]

    return other is not None and files(one) == files(other)


def _set_aside(path: Path, why: str) -> None:
    say(f"{path} {why}. It is kept as {set_aside(path).name}")
