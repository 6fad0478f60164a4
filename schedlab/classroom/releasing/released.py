"""The copy of a lab that students get: what staging and checking need, and none of it in plain text."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ...scenario.encoded import ENCODED_FILE, RELEASED_FORMAT, encoded
from ...scenario.files import read_documents, read_text
from ...scenario.folder import SCENARIO_FILE
from ...scenario.loading import Scenario, scenario_document, source_files
from ...scenario.schema import ScenarioFile
from ...scenario.variants import Variant

_CATALOG_FIELDS = ("title", "topics", "minutes", "style", "level", "cka", "simulator-only", "assignment")
_WITHHELD_FIELDS = ("debrief", "questions", "fair-play", "fair_play", "simulator-only", "simulator_only")
# The author's reason may say what was broken.
_SIMULATOR_ONLY = "This assignment is written for the simulator."


@dataclass(frozen=True)
class Release:
    assignment: str
    hints: int
    asks_id: bool

    def write(self, scenario: Scenario, folder: Path) -> None:
        data = self._for_students(scenario)
        texts = _needed_files(scenario.folder, ScenarioFile.model_validate(data)) | {SCENARIO_FILE: _as_yaml([data])}
        head = {"format": RELEASED_FORMAT} | {field: data[field] for field in _CATALOG_FIELDS if field in data}
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / ENCODED_FILE).write_text(encoded(texts), encoding="utf-8")
        (folder / SCENARIO_FILE).write_text(_as_yaml([head]), encoding="utf-8")

    def _for_students(self, scenario: Scenario) -> dict[str, Any]:
        data = plain_data(scenario)
        for field in _WITHHELD_FIELDS:
            data.pop(field, None)
        for requirement in data["goals"] + data.get("guards", []):
            for spelling in ("hidden-checks", "hidden_checks"):
                requirement.pop(spelling, None)
        data.update(title=scenario.title, story=scenario.story, hints=scenario.hints[: self.hints])
        data.update(assignment=self.assignment, topics=["assignment"])
        data |= {"asks-id": True} if self.asks_id else {}
        return data | ({"simulator-only": _SIMULATOR_ONLY} if scenario.simulator_only else {})


def plain_data(scenario: Scenario) -> dict[str, Any]:
    return dict(Variant({}).data(scenario_document(scenario.folder / SCENARIO_FILE).data))


def _needed_files(lab: Path, file: ScenarioFile) -> dict[str, str]:
    """Manifests are written anew, so that whoever decodes them finds no comment."""
    manifests = {name for step in file.stage for name in (step.apply, step.load, step.patch) if name} - set(file.files)
    texts = {name: read_text(lab / name) for name in source_files(file)}
    return texts | {name: _as_yaml([each.data for each in read_documents(lab / name)]) for name in manifests}


def _as_yaml(documents: list[Any]) -> str:
    return yaml.dump_all(documents, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True)
