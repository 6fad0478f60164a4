"""Finds journals that share what only chance decides. It is evidence for a person, and changes no score.

Two students who type the same commands are not reported: a lab has few fixes, so that proves nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from schedlab_clusters.journal.steps import PodEvent, Write

from ...runner.journal import Journal
from .rows import Row

# One of 14 million. In a large class some pair shares one by chance, so one is not enough.
_RANDOM_ENDING = re.compile(r"-[bcdfghjklmnpqrstvwxz2456789]{5}$")
_FEWEST_ENDINGS = 2
# Shorter pauses are the machine's, and repeat from run to run.
_SHORTEST_PAUSE_MILLISECONDS = 2000
_PAUSES_IN_A_ROW = 3
_FEWEST_TIMES = 3
_MOST_TRACES = 500
_MOST_HOLDERS = 5


@dataclass(frozen=True)
class Traces:
    endings: frozenset[str] = frozenset()  # of the names that Kubernetes gave to pods
    times: frozenset[int] = frozenset()
    rhythms: frozenset[tuple[int, ...]] = frozenset()  # they stay the same if every time is shifted

    @classmethod
    def of(cls, journal: Journal) -> "Traces":
        steps = [*(step for staged in journal.staging for step in staged), *journal.steps]
        chosen = {step.name for step in steps if isinstance(step, Write) and step.do == "create"}
        pods = (s.name for s in steps if isinstance(s, PodEvent) and s.name not in chosen)
        endings = [found[0] for name in pods if (found := _RANDOM_ENDING.search(name))]
        times = [round(step.time * 1000) for step in journal.steps if step.time][:_MOST_TRACES]
        pauses = [later - earlier for earlier, later in pairwise(times) if later != earlier]
        runs = (tuple(pauses[n : n + _PAUSES_IN_A_ROW]) for n in range(len(pauses) - _PAUSES_IN_A_ROW + 1))
        rhythms = (run for run in runs if sum(pause >= _SHORTEST_PAUSE_MILLISECONDS for pause in run) > 1)
        return cls(frozenset(endings[:_MOST_TRACES]), frozenset(times), frozenset(rhythms))


@dataclass(frozen=True)
class Pair:
    first: Row
    second: Row
    evidence: str


@dataclass(frozen=True)
class Group:
    """Journals of one lab that are linked by what they share. It has one pair fewer than it has journals."""

    pairs: list[Pair]

    @property
    def students(self) -> list[str]:
        return sorted({row.student for pair in self.pairs for row in (pair.first, pair.second)})


def similar_groups(journals: Sequence[tuple[Row, Traces]]) -> list[Group]:
    by_lab = defaultdict(list)
    for row, traces in sorted(journals, key=lambda each: each[0].student):
        by_lab[row.title].append((row, traces))
    return [group for own in by_lab.values() for group in _groups_in(own)]


def _groups_in(journals: Sequence[tuple[Row, Traces]]) -> list[Group]:
    """A journal is compared only with the first few that have one of its traces, so the work grows with the class."""
    holders: dict[object, list[int]] = defaultdict(list)
    leaders = list(range(len(journals)))  # each journal's link towards the first of its group
    links = []

    def leader_of(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    for number, (row, traces) in enumerate(journals):
        marks = [*traces.endings, *traces.times, *traces.rhythms]
        for earlier in sorted({holder for mark in marks for holder in holders[mark]}):
            other, theirs = journals[earlier]
            is_new = other.student != row.student and leader_of(earlier) != leader_of(number)
            if is_new and (evidence := " ".join(_evidence(theirs, traces))):
                leaders[leader_of(number)] = leader_of(earlier)
                links.append((number, Pair(other, row, evidence)))
        for mark in marks:
            if len(holders[mark]) < _MOST_HOLDERS:
                holders[mark].append(number)
    pairs = defaultdict(list)
    for number, pair in links:
        pairs[leader_of(number)].append(pair)
    return list(map(Group, pairs.values()))


def _evidence(ours: Traces, theirs: Traces) -> Iterator[str]:
    if len(endings := sorted(ours.endings & theirs.endings)) >= _FEWEST_ENDINGS:
        yield f"{len(endings)} pods have the same random ending in their names, such as {' and '.join(endings[:2])}."
    if len(times := ours.times & theirs.times) >= _FEWEST_TIMES:
        yield f"{len(times)} steps happened in the same millisecond."
    elif len(ours.rhythms & theirs.rhythms) > 1:
        yield "Steps follow one another after the same pauses, to the millisecond."
