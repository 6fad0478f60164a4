"""Where a learner's work on a lab is kept: its journal, and the files that are theirs to edit."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file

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
        """The newest of this learner's journals. One beside the notebook may have come from another computer."""
        own = []
        for path in filter(Path.exists, self._journals()):
            journal = read_journal(path)
            if self.spec.owns(journal):
                own.append((path.stat().st_mtime_ns, journal))
            elif journal.student and journal.steps:
                raise SchedlabError(
                    f"{path} holds the work of {journal.student} on another variant of this lab, and would be "
                    "overwritten. If it is yours, start the lab under that student id. Otherwise move it away."
                )
        return max(own, key=lambda entry: entry[0])[1] if own else None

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

    def start_saving(self, cluster: Cluster, scenario: Scenario) -> None:
        spec = self.spec
        head = {"format": FORMAT, "lab": spec.lab, "seed": spec.seed}
        head |= {key: value for key, value in (("student", spec.student), ("assignment", spec.assignment)) if value}
        cluster.journal.save_to(head, self._journals(), {name: self.files_folder / name for name in scenario.files})
