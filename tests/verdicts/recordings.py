"""How recorded snapshots and their verdicts are stored."""

import json
import lzma
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from schedlab.scenario.loading import Scenario
from schedlab_clusters.kube.objects import Json, items, name_of
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Report, grade

FOLDER = Path(__file__).with_name("recorded")
EXPECTED = Path(__file__).with_name("expected.txt")
SUFFIX = ".json.xz"

_UID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class Recording:
    digest: str
    baseline: Snapshot
    snapshot: Snapshot
    unsettled: str | None

    def graded(self, scenario: Scenario) -> Report:
        return grade(scenario.goals, scenario.guards, self.baseline, self.snapshot, self.unsettled)


def path_of(lab: str) -> Path:
    return FOLDER / f"{lab}{SUFFIX}"


def trimmed(*snapshots: Snapshot) -> list[Snapshot]:
    """The snapshots of one staging without most of their random digits, which xz cannot shrink."""
    uids: dict[str, str] = {}

    def numbered(uid: re.Match) -> str:
        return uids.setdefault(uid[0], f"uid-{len(uids)}")

    copies = [Snapshot.model_validate_json(_UID.sub(numbered, each.model_dump_json())) for each in snapshots]
    for copy in copies:
        written_by_hand = {write.name for write in copy.hand_writes}
        for obj in copy.objects:
            _trim(obj, written_by_hand)
    return copies


def _trim(obj: Json, written_by_hand: set[str]) -> None:
    obj["metadata"].pop("resourceVersion", None)
    if obj["kind"] == "Event":
        obj["involvedObject"].pop("resourceVersion", None)
        # The scheduler puts the host name of the recording machine here.
        obj.pop("reportingInstance", None)
        # An event's name ends in a time in nanoseconds, and serves only to tell whether it was written by hand.
        if name_of(obj) not in written_by_hand:
            obj["metadata"].update(name="event", uid="")
    for container in items(obj, "status", "containerStatuses") + items(obj, "status", "initContainerStatuses"):
        container.pop("containerID", None)


def packed(recordings: dict[str, Recording]) -> bytes:
    """Each distinct object is stored once, and snapshots refer to it by its number."""
    objects: dict[str, int] = {}

    def stored(snapshot: Snapshot) -> Json:
        numbers = [objects.setdefault(json.dumps(obj), len(objects)) for obj in snapshot.objects]
        return snapshot.model_dump(mode="json", exclude={"objects"}, exclude_defaults=True) | {"objects": numbers}

    answers = {
        title: vars(each) | {"baseline": stored(each.baseline), "snapshot": stored(each.snapshot)}
        for title, each in recordings.items()
    }
    content = {"answers": answers, "objects": [json.loads(text) for text in objects]}
    return lzma.compress(json.dumps(content, separators=(",", ":")).encode(), preset=6 | lzma.PRESET_EXTREME)


def unpacked(data: bytes) -> dict[str, Recording]:
    """By the answers' titles. A field that Snapshot has gained since the recording has its default."""
    content = json.loads(lzma.decompress(data))

    def snapshot(stored: Json) -> Snapshot:
        return Snapshot.model_validate(stored | {"objects": [content["objects"][n] for n in stored["objects"]]})

    return {
        title: Recording(each["digest"], snapshot(each["baseline"]), snapshot(each["snapshot"]), each["unsettled"])
        for title, each in content["answers"].items()
    }


def verdict_line(lab: str, title: str, report: Report) -> str:
    """Ids are sorted, so that the order of a lab's goals and guards does not matter."""
    failing = sorted(result.id for result in report.results if not result.passed)
    words = [lab, title, f"{report.score}/{report.max_score}", *failing]
    return " ".join([*words, "(unsettled)"] if report.unsettled else words)


def expected_lines() -> dict[str, list[str]]:
    """By lab."""
    lines: dict[str, list[str]] = {}
    for line in filter(str.strip, EXPECTED.read_text(encoding="utf-8").splitlines() if EXPECTED.exists() else []):
        lines.setdefault(line.split()[0], []).append(line)
    return lines


def save(lab: str, data: bytes, lines: Iterable[str]) -> None:
    FOLDER.mkdir(exist_ok=True)
    path_of(lab).write_bytes(data)
    labs = sorted((expected_lines() | {lab: list(lines)}).items())
    EXPECTED.write_text("\n\n".join("\n".join(lines) for _, lines in labs) + "\n", encoding="utf-8")
