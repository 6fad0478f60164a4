"""Which version of a lab some work was done on. Prose, hints and answers are no part of it."""

import hashlib
import json
from typing import Any, NamedTuple

from schedlab_clusters.kube.objects import Json

PATTERN = r"^([0-9a-f]{8}-[0-9a-f]{8}-[0-9a-f]{8})?$"
# A lab that uses none of these has the same digest as it had before they existed.
_LATER_FIELDS = ("alert", "judged-last")


class Revision(NamedTuple):
    """Three digests. Journals and courses store them, so the way they are made can never change."""

    staging: str
    variants: str
    goals: str  # as students are given them, without hidden checks

    def __str__(self) -> str:
        return "-".join(self)

    @classmethod
    def parse(cls, text: str) -> "Revision":
        return cls(*text.split("-"))

    @classmethod
    def of(cls, data: Json, manifests: list[list[Json]], files: dict[str, str]) -> "Revision":
        """From scenario.yaml's data, each step's objects and the learner's files, all before any variant is applied."""
        actions = data.get("actions", {})
        steps = [{key: value for key, value in step.items() if key != "wait"} for step in data["stage"]]
        effects = {name: [action.get("finish"), action.get("apply")] for name, action in actions.items()}
        demands = {name: [action.get("requires"), action.get("when")] for name, action in actions.items()}
        graded = [[each["id"], each.get("points"), each["checks"]] for each in data["goals"] + data.get("guards", [])]
        graded += [[goal["id"], key, goal[key]] for goal in data["goals"] for key in _LATER_FIELDS if key in goal]
        staging = [data["layout"], steps, manifests, files, effects]
        return cls(digest_of(staging), digest_of(data.get("variants", {})), digest_of([graded, demands]))

    def stages_like(self, other: "Revision") -> bool:
        return (self.staging, self.variants) == (other.staging, other.variants)


def digest_of(value: Any) -> str:
    # The first pass turns every key into text, so that keys can be sorted.
    return hashlib.sha256(json.dumps(json.loads(json.dumps(value)), sort_keys=True).encode()).hexdigest()[:8]
