"""Reads the real scheduler's scores from its log."""

import re
from collections.abc import Iterable

from ..kube.objects import Json, name_of, namespace_of

_SCORE = re.compile(r'"Plugin scored node for pod".* plugin="([^"]+)" node="([^"]+)" score=(\d+)')


def read_scores(log: Iterable[str], pod: Json) -> dict[str, dict[str, int]]:
    """Node -> plugin -> weighted score, from the last attempt. A lone feasible node is never scored."""
    scores: dict[str, dict[str, int]] = {}
    subject = f'pod="{namespace_of(pod)}/{name_of(pod)}"'
    for line in log:
        if subject not in line:
            continue
        if '"Attempting to schedule pod"' in line:
            scores = {}
        elif found := _SCORE.search(line):
            scores.setdefault(found[2], {})[found[1]] = int(found[3])
    return scores
