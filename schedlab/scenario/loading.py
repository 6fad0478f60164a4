"""From a lab's folder to its Scenario."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from schedlab_clusters.cluster import Needs
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.kinds import kind_of
from schedlab_clusters.kube.objects import Json, name_of, namespace_of
from schedlab_clusters.kube.templates import containers_of, template_of
from schedlab_clusters.kube.version import Minor
from schedlab_clusters.kube.workload import KINDS
from schedlab_clusters.layout import Layout
from schedlab_grader import Check, Goal, Guard, Python

from .attempts import Attempt, read_attempts, with_headers
from .cross_checks import check_names
from .custom_checks import bind_custom_checks
from .encoded import ENCODED_FILE, RELEASED_FORMAT, released_document, with_parts_decoded
from .files import Document, fault, read_documents
from .folder import SCENARIO_FILE, lab_name
from .guard_presets import with_presets_written_out
from .manifests import read_lab_file, read_manifest
from .pool import PoolFile, files_of_members, member_folder
from .revision import Revision
from .schema import FORMAT, Action, Cheat, OnNode, Placement, Question, ScenarioFile, Versions
from .validation import validated
from .variants import Variant

_TAGS = ("topics", "style", "level")
_PROSE = ("title", "story", "hints", "debrief", "questions")


@dataclass(frozen=True)
class StagingStep:
    """Exactly one of these is not empty, except that `place` goes with `objects`."""

    objects: list[Json]
    patches: list[Json] = field(default_factory=list)
    join: str | None = None
    fail: str | None = None
    stops_scheduler: bool = False
    wait: list[Check] = field(default_factory=list)
    place: list[Placement] = field(default_factory=list)
    cordon: str | None = None
    drain: str | None = None
    uncordon: str | None = None
    ssh: OnNode | None = None
    is_loaded: bool = False  # the objects are another cluster's, as it had them


@dataclass(frozen=True)
class Scenario:
    name: str
    folder: Path
    title: str
    topics: list[str]
    minutes: int
    story: str
    layout: Layout
    namespaces: set[str] = field(default_factory=set)
    stage: list[StagingStep] = field(default_factory=list)
    symptom: list[Check] = field(default_factory=list)
    goals: list[Goal] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    debrief: str = ""
    actions: dict[str, Action] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # the learner's to edit: name -> text
    graded_secrets: list[str] = field(default_factory=list)  # each as NAMESPACE/NAME
    assignment: str = ""
    asks_id: bool = False  # in an assignment, instead of using the login name
    simulator_only: str = ""  # the reason, if it is
    kubernetes: Versions = field(default_factory=Versions)
    fair_play: list[Cheat] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    variant: Variant = field(default_factory=lambda: Variant({}))
    revision: Revision = field(default_factory=lambda: Revision(*["0" * 8] * 3))
    sources: list[str] = field(default_factory=list)  # the other files that it is loaded from, within its folder
    member: str = ""  # in a pool, the folder that holds this variant

    @property
    def max_score(self) -> int:
        return sum(goal.points for goal in self.goals)

    @property
    def graded_checks(self) -> list[Check]:
        return [check for each in (*self.goals, *self.guards) for check in each.all_checks]

    @property
    def graded_files(self) -> list[str]:
        """The names of the files in containers that its checks read."""
        checks = [*self.graded_checks, *(check for action in self.actions.values() for check in action.when)]
        looks = (inside.look for check in checks for inside in check.inquiry().insides)
        return sorted({look.name.rpartition("/")[2] for look in looks if look.at == "file"})

    def require_runs_on(self, version: Minor) -> None:
        if obstacle := self.kubernetes.obstacle_on(version):
            raise SchedlabError(f"{self.name} {obstacle}. Run `schedlab stop`, and choose with SCHEDLAB_KUBERNETES.")

    def needs(self, say: Callable[[str], None]) -> Needs:
        objects = (obj for step in self.stage for obj in step.objects)
        containers = (container for obj in objects for container in containers_of(template_of(obj).get("spec")))
        return Needs(self.layout, {container["image"] for container in containers if container.get("image")}, say)

    def fixes(self) -> list[Attempt]:
        return read_attempts(self.folder / self.member / "fixes", self.variant)

    def non_fixes(self) -> list[Attempt]:
        ids = [goal.id for goal in self.goals] + [guard.id for guard in self.guards]
        attempts = read_attempts(self.folder / self.member / "non-fixes", self.variant)
        return [with_headers(attempt, ids, self.max_score) for attempt in attempts]


def load_scenario(folder: Path, seed: int = 0, variant: Variant | None = None) -> Scenario:
    """A variant, if one is given, is used in place of the seed's."""
    folder = folder.resolve()
    document = scenario_document(folder / SCENARIO_FILE)
    if "pool" in document.data:
        return _member_of(PoolFile.of(document), folder, seed, variant)
    literal = validated(document, document.data)
    variant = variant or Variant.pick(literal.variants, seed)
    variant = replace(variant, kept=frozenset(literal.layout.extended_resource_names()))
    plain_stage, plain_files = _steps(document, literal, literal, Variant({})), _learners_files(document, literal)
    manifests = [step.objects + step.patches for step in plain_stage]
    file, stage = literal, plain_stage
    if variant.swaps:
        file = validated(document, _varied(document.data, variant, [manifests, plain_files]))
        stage = _steps(document, literal, file, variant)
    objects = [obj for step in stage for obj in step.objects]
    check_names(document, file, [step.objects for step in stage])
    bind_custom_checks(document, literal, file)
    return Scenario(
        name=lab_name(folder),
        folder=folder,
        title=file.title,
        topics=file.topics,
        minutes=file.minutes,
        story=file.story,
        layout=file.layout,
        namespaces=_namespaces(objects) | {workload.namespace for workload in file.to_create},
        stage=stage,
        symptom=file.symptom,
        goals=file.goals,
        guards=file.guards,
        hints=file.hints,
        debrief=file.debrief,
        actions=file.actions,
        files={name: variant.text(text) for name, text in plain_files.items()},
        graded_secrets=file.graded_secrets,
        assignment=literal.assignment,
        asks_id=literal.asks_id,
        simulator_only=file.simulator_only,
        kubernetes=literal.kubernetes,
        fair_play=file.fair_play,
        questions=file.questions,
        variant=variant,
        revision=Revision.of(document.data, manifests, plain_files),
        sources=[ENCODED_FILE] if document.encoded_files else source_files(literal),
    )


def _member_of(file: PoolFile, folder: Path, seed: int, variant: Variant | None) -> Scenario:
    number = variant.member % file.pool.size if variant else file.pool.member_for(seed)
    return replace(
        load_scenario(folder / member_folder(number)),
        name=lab_name(folder),
        folder=folder,
        member=member_folder(number),
        assignment=file.assignment,
        variant=Variant({}, number),
        revision=file.pool.revision,
        sources=files_of_members(folder),
    )


def scenario_document(path: Path) -> Document:
    documents = read_documents(path)
    if not documents:
        raise fault(path, None, f"the file is empty. Start it with `format: {FORMAT}`.")
    document, *others = documents
    if others:
        raise others[0].fault([], "a second YAML document starts here. Remove the --- above it.")
    version = document.data.get("format") if isinstance(document.data, dict) else None
    if type(version) is not int or version < 1:
        raise document.fault(["format"], f"a scenario must say which format it is in. Write `format: {FORMAT}`.")
    if version > RELEASED_FORMAT:
        problem = f"this lab is in format {version}, and this schedlab reads formats up to {RELEASED_FORMAT}."
        raise document.fault(["format"], f"{problem} Upgrade schedlab.")
    if "pool" in document.data:
        return document
    if version == RELEASED_FORMAT:
        return released_document(document)
    return with_presets_written_out(with_parts_decoded(document))


def _varied(data: Json, variant: Variant, files: list[Any]) -> dict[str, Any]:
    prose = partial(variant.prose, staged=json.dumps([files, [data[key] for key in data if key not in _PROSE]]))
    return {
        key: value if key in _TAGS else variant.data(value, prose if key in _PROSE else None)
        for key, value in data.items()
        if key != "variants"
    }


def _steps(document: Document, literal: ScenarioFile, file: ScenarioFile, variant: Variant) -> list[StagingStep]:
    steps = []
    for index, (as_written, entry) in enumerate(zip(literal.stage, file.stage, strict=True)):
        # Files keep their names, whatever the seed.
        name, verb = as_written.apply or as_written.load, "load" if entry.load else "apply"
        objects = read_manifest(document, ["stage", index, verb], name, variant) if name else []
        name = as_written.patch
        patches = read_manifest(document, ["stage", index, "patch"], name, variant) if name else []
        step = StagingStep(objects, patches, entry.join, entry.fail, bool(entry.stop), entry.wait or [], ssh=entry.ssh)
        step = replace(step, is_loaded=bool(entry.load))
        steps.append(replace(step, place=entry.place, cordon=entry.cordon, drain=entry.drain, uncordon=entry.uncordon))
    return steps


def _learners_files(document: Document, literal: ScenarioFile) -> dict[str, str]:
    texts = {}
    for index, name in enumerate(literal.files):
        path, text = read_lab_file(document, ["files", index], name)
        if path.name in texts:
            raise document.fault(["files", index], f"two files are called {path.name}. Rename one.")
        texts[path.name] = text
    return texts


def source_files(literal: ScenarioFile) -> list[str]:
    manifests = [name for step in literal.stage for name in (step.apply, step.load, step.patch) if name]
    calls = [check.call.partition(":")[0] for _, check in literal.checks() if isinstance(check, Python)]
    return list(dict.fromkeys(name.strip() for name in manifests + literal.files + calls))


def _namespaces(objects: list[Json]) -> set[str]:
    made = {name_of(obj) for obj in objects if kind_of(obj) == "Namespace"}
    inhabitants = (obj for obj in objects if obj["metadata"].get("namespace") or kind_of(obj) in KINDS)
    return made | {namespace_of(obj) for obj in inhabitants}
