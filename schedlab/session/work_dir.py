"""Where a learner's work on a lab is kept: its journal, and the files that are theirs to edit."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file
from schedlab_clusters.kube.objects import Json

from ..console import say
from ..runner.journal import FORMAT, Journal, read_journal
from ..scenario.loading import Scenario
from .spec import LabSpec


@dataclass(frozen=True)
class WorkDir:
    spec: LabSpec
    journal: Path  # the home's own copy, which outlasts any notebook
    folder: Path  # where the learner works. It has a copy of the journal

    @property
    def files_folder(self) -> Path:
        return self.folder / f"{self.spec.shown_name}-files"

    def _journals(self) -> list[Path]:
        return list(dict.fromkeys([self.journal, self.folder / self.journal.name]))

    def saved_work(self) -> Journal | None:
        """The newest of this learner's journals. One beside the notebook may have come from another computer.

        Whatever it is about to replace, and does not include, is set aside.
        """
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
        newest = own[max(own, key=lambda path: path.stat().st_mtime_ns)] if own else None
        for path in damaged:
            _set_aside(path, "cannot be read")
        for path, journal in own.items():
            if newest and journal.steps and journal.steps[-1] not in newest.steps:
                _set_aside(path, "holds other work than your newest journal")
        # The files in a folder go with the journal that is beside them.
        beside = found.get(self.folder / self.journal.name)
        if beside and self.files_folder.exists() and not _have_the_same_files(beside, newest):
            _set_aside(self.files_folder, "belongs to older work or to another variant")
        return newest

    def _read_journals(self) -> tuple[dict[Path, Journal], dict[Path, SchedlabError]]:
        found, damaged = {}, {}
        for path in filter(Path.exists, self._journals()):
            try:
                found[path] = read_journal(path, is_own=True)
            except SchedlabError as error:
                # A newer schedlab can read it, and it may be the newer work.
                if "newer schedlab" in str(error):
                    raise
                damaged[path] = error
        return found, damaged

    def write_journals(self, text: str) -> None:
        for path in self._journals():
            write_file(path, text, mode=0o644)

    def lay_out_files(self, cluster: Cluster, scenario: Scenario, saved: Journal | None, *, discard: bool) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, original in scenario.files.items():
            if discard or not (self.files_folder / name).exists():
                write_file(self.files_folder / name, saved.files.get(name, original) if saved else original, mode=0o644)
        if folders := self.manifest_folders(scenario):
            for folder in folders.values() if discard else ():
                shutil.rmtree(folder, ignore_errors=True)
            cluster.machines.follow_manifests(folders)

    def manifest_folders(self, scenario: Scenario) -> dict[str, Path]:
        nodes = (node.name for node in scenario.layout.nodes if node.manifest_folder)
        return {node: self.files_folder / node / "manifests" for node in nodes}

    def read_files(self, scenario: Scenario) -> dict[str, str]:
        """A file that is missing is left out."""
        paths = (self.files_folder / name for name in scenario.files)
        return {path.name: path.read_text(encoding="utf-8-sig", errors="replace") for path in paths if path.is_file()}

    def start_saving(self, cluster: Cluster, scenario: Scenario, head: Json, warning_file: Path) -> None:
        spec = self.spec
        whose = {key: value for key, value in (("student", spec.student), ("assignment", spec.assignment)) if value}
        versions = {"revision": str(scenario.revision), "schedlab": version("schedlab")}
        head = {"format": FORMAT, "lab": spec.lab, "seed": spec.seed} | whose | versions | head
        files = {name: self.files_folder / name for name in scenario.files}
        cluster.journal.save_to(head, self._journals(), files, warning_file)


def _have_the_same_files(one: Journal, other: Journal | None) -> bool:
    def files(journal: Journal) -> object:
        return journal.seed, journal.files, [step for step in journal.steps if step.do == "static-pod"]

    return other is not None and files(one) == files(other)


def _set_aside(path: Path, why: str) -> None:
    kept = path.rename(path.with_name(f"{path.name}.{datetime.now():%Y%m%d-%H%M%S-%f}.bak"))
    say(f"{path} {why}. It is kept as {kept.name}")
