"""The work that resets discarded, kept so that each reset can be undone."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file

from ..home import read_record, write_record
from ..runner.journal import Journal, read_journal
from ..scenario.loading import Scenario
from .provenance import as_found_in_home
from .work_dir import WorkDir

_MOST_KEPT = 20
_JOURNAL = "journal.json"
_FILES = "files"
_SETTINGS = "settings.json"
_SETTINGS_FORMAT = 1


class Discarded(NamedTuple):
    journal: Journal | None
    hints: int = 0  # how many were shown
    namespace: str = ""  # kubectl's default


@dataclass(frozen=True)
class UndoHistory:
    work_dir: WorkDir

    @property
    def _folder(self) -> Path:
        return self.work_dir.journal.parent / "before-reset"

    def _entries(self) -> list[Path]:
        """Oldest first. Each is a folder whose name is a whole number, which may be negative."""
        return sorted((journal.parent for journal in self._folder.glob(f"*/{_JOURNAL}")), key=lambda e: int(e.name))

    def _files(self, scenario: Scenario) -> Iterator[Path]:
        """Those that a reset overwrites or deletes."""
        given = (self.work_dir.files_folder / name for name in scenario.files)
        manifests = (file for folder in self.work_dir.manifest_folders(scenario).values() for file in folder.rglob("*"))
        return filter(Path.is_file, (*given, *manifests))

    def keep(self, scenario: Scenario, work: Discarded, *, as_oldest: bool = False) -> bool:
        """Returns whether there was any work to keep."""
        journal = work.journal
        texts, files = self.work_dir.read_files(scenario), list(self._files(scenario))
        has_edits = len(files) > len(texts) or any(text != scenario.files[name] for name, text in texts.items())
        if not has_edits and not (journal and any(step.by == "learner" for step in journal.steps)):
            return False
        numbers = [int(entry.name) for entry in self._entries()] or [0]
        entry = self._folder / str(numbers[0] - 1 if as_oldest else numbers[-1] + 1)
        shutil.rmtree(entry, ignore_errors=True)
        for file in files:
            copy = entry / _FILES / file.relative_to(self.work_dir.files_folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        journal = journal or Journal(**self.work_dir.spec.work_id._asdict(), steps=[])
        write_record(entry / _SETTINGS, _SETTINGS_FORMAT, {"hints": work.hints, "namespace": work.namespace})
        # Written last, since an entry counts only once it has this file.
        write_file(entry / _JOURNAL, self.work_dir.as_own(journal).as_text())
        if not as_oldest:
            for oldest in self._entries()[:-_MOST_KEPT]:
                shutil.rmtree(oldest)
        return True

    @property
    def has_entry(self) -> bool:
        return bool(self._entries())

    def require_entry(self) -> Path:
        if not (entries := self._entries()):
            raise SchedlabError(
                f"There is nothing to undo: no reset of {self.work_dir.spec.shown_name} has discarded work."
            )
        return entries[-1]

    def restore(self, scenario: Scenario, present: Discarded) -> Discarded:
        """Put the newest entry in place of the present work. That becomes the oldest entry, so nothing is lost."""
        entry = self.require_entry()
        journal = as_found_in_home(read_journal(entry / _JOURNAL, is_own=True), self.work_dir.home)
        settings = read_record(entry / _SETTINGS, _SETTINGS_FORMAT) or {}
        self.keep(scenario, present, as_oldest=True)
        for folder in self.work_dir.manifest_folders(scenario).values():
            shutil.rmtree(folder, ignore_errors=True)
        if (entry / _FILES).exists():
            shutil.copytree(entry / _FILES, self.work_dir.files_folder, dirs_exist_ok=True)
        self.work_dir.write_journals(journal)
        shutil.rmtree(entry)
        return Discarded(journal, settings.get("hints", 0), settings.get("namespace", ""))
