"""What a twin lacks, and where it does not behave as its cluster did."""

import re
from collections.abc import Iterator, Sequence

from schedlab_clusters.kube.objects import Json, condition, is_deleting, items, node_of
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader.wording import counted

from ..explain.explanation import some_of
from ..explain.printable import printable
from ..views.text import code
from .importing import title_of
from .store import GATE, Twin

_MOST_SHOWN = 5


def first_sentence(message: str) -> str:
    return re.split(r"\.(?: |$)", message)[0]


def reasons_in(message: str) -> set[str]:
    """Without the counts, which a cut-down twin changes, and without the taints, which only some versions name."""
    reasons = re.sub(
        r"(had untolerated taint|had taint)\S*( \{[^}]*\})?(, that the pod didn't tolerate)?", "had a taint", message
    )
    reasons = reasons.replace("had volume node affinity conflict", "didn't match PersistentVolume's node affinity")
    reasons = re.sub(r"node(\(s\) unavailable due to| has pod using) PersistentVolumeClaim[^,.]*", "in use", reasons)
    return {re.sub(r"^\d+ ", "", reason) for reason in first_sentence(reasons).partition(": ")[2].split(", ")}


def account_of(twin: Twin, snapshot: Snapshot, refusals: Sequence[str]) -> str:
    """As Markdown. All text from the dump is in code spans."""
    before = {title_of(obj): obj for obj in twin.objects if obj["kind"] == "Pod"}
    now = {title_of(pod): pod for pod in snapshot.of_kind("Pod")}
    lines = [f"It has {counted(len(snapshot.nodes), 'node')} and {counted(len(now), 'pod')}."]
    if twin.left_out:
        counts = sorted(twin.left_out.items(), key=lambda entry: -entry[1])
        lines.append(f"Left out: {_shown(some_of([f'{kind} ({count})' for kind, count in counts]))}")
    lines += map(_shown, twin.notes)
    lines += _some([f"Refused: {_shown(refusal[:300])}" for refusal in refusals])
    lines += _verdicts(twin, now)
    if new := sorted(now.keys() - before.keys()):
        lines.append(f"Controllers made pods that the dump did not have: {_shown(some_of(new))}")
    is_refused = {title for title in before for refusal in refusals if refusal.startswith(f"Pod {title}:")}
    left = (title for title, pod in before.items() if title not in now or is_deleting(now[title]) > is_deleting(pod))
    if removed := sorted(set(left) - is_refused):
        lines.append(f"Controllers removed pods that the dump had: {_shown(some_of(removed))}")
    return "\n".join(f"- {line}" for line in lines)


def _shown(text: str) -> str:
    return code(printable(text))


def _some(lines: list[str]) -> list[str]:
    hidden = len(lines) - _MOST_SHOWN
    return [*lines[:_MOST_SHOWN], f"And {hidden} more like these."] if hidden > 0 else lines


def _verdicts(twin: Twin, pods: dict[str, Json]) -> Iterator[str]:
    same, differences, placed = 0, [], []
    for title, recorded in twin.verdicts.items():
        if not (pod := pods.get(title)):
            continue
        said, there = condition(pod, "PodScheduled").get("message", ""), _shown(first_sentence(recorded)[:300])
        if any(gate["name"] == GATE for gate in items(pod, "spec", "schedulingGates")):
            differences.append(f"{_shown(title)} would be placed here, so the gate `{GATE}` holds it. There: {there}")
        elif node_of(pod):
            placed.append(title)
        elif recorded and reasons_in(said) == reasons_in(recorded):
            same += 1
        elif recorded:
            here = _shown(first_sentence(said)) if said else "no verdict"
            differences.append(f"{_shown(title)} has another verdict. There: {there} Here: {here}")
    if recorded_count := sum(map(bool, twin.verdicts.values())):
        yield f"The scheduler repeats the dump's reasons for {same} of {counted(recorded_count, 'waiting pod')}."
    yield from _some(differences)
    if placed:
        yield f"These had no node in the dump, and were placed here: {_shown(some_of(placed))}"
