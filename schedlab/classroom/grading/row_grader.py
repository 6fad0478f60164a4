"""Fills in one row of the gradebook from its journal, and keeps the result so that a batch can be resumed."""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from schedlab_clusters.errors import SchedlabError

from ...home import Home, read_record, write_record
from ...runner.journal import Journal
from ...scenario.loading import load_scenario
from ...session.spec import LabSpec
from ...views.result import CheckResult, final_headline
from ..folders import archive_of
from ..marking import skipped_notes
from ..revisions import RevisedLab
from .rows import Row, printable
from .timeline import timeline_of

_RESULT_FORMAT = 2
_MOST_FILE_CHARACTERS = 10_000


@dataclass(frozen=True)
class RowGrader:
    results: Path
    is_course: bool = False
    has_latest_goals: bool = False
    runs_code: bool = False

    def fill(self, row: Row, home: Home, spec: LabSpec, read: Callable[[], Journal]) -> Row:
        try:
            journal = read()
            result = self._kept_or_new(home, spec, journal)
        except Exception as error:  # Whatever one journal does to the grader, the others are still graded.
            logging.getLogger(__name__).exception("%s could not be graded", row.source)
            reason = error if isinstance(error, SchedlabError) else repr(error)
            row.message = printable(f"Could not grade: {reason}")[:500]
            return row
        row.status, row.message, row.passed = "graded", result["message"], result["passed"]
        row.score, row.max_score = result["score"], result["max_score"]
        row.seen_score = journal.seen.score if journal.seen else None
        row.hints, row.saw_solution = (journal.help.hints, journal.help.solution) if journal.help else (None, None)
        row.checks = [check | {"message": printable(check["message"])} for check in result["checks"]]
        row.notes += map(printable, result["notes"])
        if result["is_foreign"]:
            row.status, row.score, row.passed, row.checks = "flagged", 0, False, []
            row.message = "Flagged: none of the journal's changes fits this student's variant."
        elif result["doubt"]:
            row.status, row.message = "needs-review", printable(f"Needs review. {result['doubt']}")
        row.timeline, row.cause, row.has_hidden_checks = result["timeline"], result["cause"], result["is_hidden"]
        row.files = {name: journal.files[name][:_MOST_FILE_CHARACTERS] for name in result["files"]}
        return row

    def _kept_or_new(self, home: Home, spec: LabSpec, journal: Journal) -> dict[str, Any]:
        lab = Path(spec.folder)
        folders = (lab, archive_of(lab).folder / lab.name) if self.is_course else (lab,)
        settings = [version("schedlab"), _RESULT_FORMAT, self.has_latest_goals, self.runs_code]
        inputs = [*settings, *map(_digests, folders), journal.model_dump_json()]
        path = self.results / f"{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()}.json"
        try:
            if kept := read_record(path, _RESULT_FORMAT):
                return kept
        except SchedlabError as error:
            logging.getLogger(__name__).warning("The journal is replayed again: %s", error)
        result = self.replay(home, spec, journal)
        # A doubt may come from a busy machine, so the next run looks again.
        if result["is_foreign"] or not result["doubt"]:
            write_record(path, _RESULT_FORMAT, result)
        return result

    def replay(self, home: Home, spec: LabSpec, journal: Journal) -> dict[str, Any]:
        folder = Path(spec.folder)
        archive = archive_of(folder) if self.is_course else None
        lab = RevisedLab(load_scenario(folder, spec.seed), spec.seed, archive, self.has_latest_goals)
        scenario, graded, notes = lab.grade(home, journal, run_learner_code=self.runs_code)
        # These steps need something that the lab staged, and so cannot be done in another variant.
        bound = [n for n, step in enumerate(journal.steps) if step.by == "learner" and step.do in ("change", "resize")]
        fits_nowhere = bool(spec.student and bound) and all("not found" in graded.skipped.get(n, "") for n in bound)
        return CheckResult(scenario, graded.report).to_json() | {
            "message": final_headline(graded.report),
            "timeline": timeline_of(journal, graded.staged, graded.node_files),
            # Every student's drill is another, so the marker of a written answer cannot know its cause.
            "cause": scenario.debrief if scenario.member else "",
            "is_hidden": any(each.hidden_checks for each in (*scenario.goals, *scenario.guards)),
            "notes": notes + skipped_notes(journal, graded.skipped),
            # An edit to the lab has the same effect, and is no fault of the student's.
            "is_foreign": fits_nowhere and journal.is_of(scenario) and not graded.report.score,
            "doubt": graded.doubt,
            "files": [name for name in journal.files if name in scenario.files],
        }


@cache
def _digests(folder: Path) -> dict[str, str]:
    """A result is kept only for the same lab."""
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {str(file.relative_to(folder)): hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
