"""The result of `explain`, as plain data."""

from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from schedlab_clusters.kube.objects import Json
from schedlab_clusters.model.scheduling import Rejection

Scores = dict[str, dict[str, int]]  # node -> plugin -> weighted score

_MAX_ROWS = 12
_MAX_NAMES = 4


@dataclass(frozen=True)
class Note:
    topic: str
    text: str


@dataclass(frozen=True)
class Suggestion:
    title: str
    command: str
    nodes: list[str]  # where the pod fits after the change; empty if the node still has to be launched


@dataclass(frozen=True)
class Sibling:
    name: str
    state: str
    node: str


class Row(NamedTuple):
    nodes: str
    rejections: list[Rejection]
    remark: str  # says whose values are shown, if the nodes fail the same filters with different values


class Chart(NamedTuple):
    plugins: list[str]  # only those whose score differs between nodes
    totals: dict[str, int]  # best first
    highest: int  # the highest score from any one of those plugins
    remarks: list[str]
    title: str = "The scheduler's weighted scores when it placed the pod"


@dataclass(frozen=True)
class Explanation:
    pod: str
    namespace: str
    node: str | None
    headline: str
    summary: str
    feasible: list[str]
    rejections: dict[str, list[Rejection]]
    notes: list[Note] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)
    scores: Scores = field(default_factory=dict)
    pods: list[Sibling] = field(default_factory=list)  # all pods of the workload, if the target is a workload

    def to_json(self) -> Json:
        def entry(found: Rejection) -> Json:
            return {"plugin": found.plugin, "reason": found.reason, "detail": found.detail}

        return {
            "pod": self.pod,
            "namespace": self.namespace,
            "node": self.node,
            "feasible": self.feasible,
            "summary": self.summary,
            "nodes": [
                {"name": name, "rejections": list(map(entry, failed))} for name, failed in self.rejections.items()
            ],
            "notes": list(map(asdict, self.notes)),
            "suggestions": list(map(asdict, self.suggestions)),
            "scores": self.scores,
            "pods": list(map(asdict, self.pods)),
        }

    def rows(self) -> list[Row]:
        """Group the nodes that have the same rejections. Rows with the fewest rejections come first."""
        groups = self._grouped_by("detail")
        if len(groups) > _MAX_ROWS:
            groups = self._grouped_by("reason")
        rows = []
        for names in groups:
            shown = self.rejections[names[0]]
            is_uniform = all(self.rejections[name] == shown for name in names)
            rows.append(Row(some_of(names), shown, "" if is_uniform else f"(values of {names[0]})"))
        return sorted(rows, key=lambda row: len(row.rejections))

    def _grouped_by(self, part: str) -> list[list[str]]:
        groups: dict[tuple[str, ...], list[str]] = {}
        for name, failed in self.rejections.items():
            groups.setdefault(tuple(getattr(found, part) for found in failed), []).append(name)
        return list(groups.values())

    def chart(self) -> Chart:
        plugins = sorted({plugin for by_plugin in self.scores.values() for plugin in by_plugin})
        uniform = [plugin for plugin in plugins if len({of.get(plugin, 0) for of in self.scores.values()}) == 1]
        totals = {node: sum(by_plugin.values()) for node, by_plugin in self.scores.items()}
        ranked = sorted(totals, key=lambda node: (-totals[node], node != self.node, node))[:_MAX_ROWS]
        deciding = [plugin for plugin in plugins if plugin not in uniform]
        remarks = [f"{left_out} more had the same or a lower score."] if (left_out := len(totals) - len(ranked)) else []
        if len(ranked) > 1 and totals[ranked[0]] == totals[ranked[1]]:
            remarks.append("Among equal totals, the scheduler picks at random.")
        if uniform:
            each = self.scores[ranked[0]]
            remarks.append(f"The same on every node: {', '.join(f'{name} {each.get(name, 0)}' for name in uniform)}.")
        highest = max((self.scores[node].get(plugin, 0) for node in ranked for plugin in deciding), default=0)
        return Chart(deciding, {node: totals[node] for node in ranked}, highest, remarks)

    def pod_groups(self) -> list[tuple[str, str]]:
        """Group the pods by state."""
        states: dict[str, list[str]] = {}
        for pod in self.pods:
            states.setdefault(pod.state, []).append(f"{pod.name} on {pod.node}" if pod.node else pod.name)
        return [(f"{len(names)} {state}", some_of(names)) for state, names in states.items()]


def some_of(names: list[str]) -> str:
    if len(names) <= _MAX_NAMES:
        return ", ".join(names)
    return f"{', '.join(names[: _MAX_NAMES - 1])} and {len(names) - _MAX_NAMES + 1} more"
