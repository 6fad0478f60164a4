"""The room at a glance: who needs help, which labs are running, and the check that most learners miss."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .rows import Row, plain_title

_DRILLS = "drills"
# Learners' computers name the labs, so there could be any number.
_MOST_LABS = 150


@dataclass(frozen=True)
class LabTally:
    """Counts of learners. All drills are one entry, since few learners have the same one."""

    name: str
    running: int
    started: int
    passed: int


@dataclass(frozen=True)
class MostMissed:
    lab: str
    title: str
    count: int


@dataclass(frozen=True)
class Overview:
    needing_help: list[Row]  # whoever has waited longest comes first
    at_work: list[Row]
    others: list[Row]
    running_labs: list[LabTally]  # the busiest first
    other_labs: list[LabTally]  # in the order of the course
    unlisted_labs: int
    most_missed: MostMissed | None


def overview(rows: Sequence[Row], course: Sequence[str]) -> Overview:
    calling = sorted((row for row in rows if row.has_hand_up), key=lambda row: -(row.hand_seconds or 0))
    stuck = sorted(
        (row for row in rows if row.is_stuck and not row.has_hand_up), key=lambda row: -(row.missing_seconds or 0)
    )
    rest = [row for row in rows if not row.needs_help]
    labs = sorted(_tallies(rows, course), key=lambda lab: -lab.running)
    return Overview(
        needing_help=calling + stuck,
        at_work=[row for row in rest if row.is_at_work],
        others=[row for row in rest if not row.is_at_work],
        running_labs=[lab for lab in labs[:_MOST_LABS] if lab.running],
        other_labs=[lab for lab in labs[:_MOST_LABS] if not lab.running],
        unlisted_labs=len(labs[_MOST_LABS:]),
        most_missed=_most_missed(rows),
    )


def _entry(row: Row, lab: str) -> str:
    return _DRILLS if row.labs[lab].is_drill else lab


def _tallies(rows: Sequence[Row], course: Sequence[str]) -> list[LabTally]:
    running = Counter(_entry(row, row.work.lab) for row in rows if row.work and row.is_at_work)
    started = Counter(name for row in rows for name in {_entry(row, lab) for lab in row.labs})
    passed = Counter(
        name for row in rows for name in {_entry(row, lab) for lab, result in row.labs.items() if result.passed}
    )
    names = [lab for lab in course if lab in started] + sorted(started.keys() - set(course))
    return [LabTally(name, running[name], started[name], passed[name]) for name in names]


def _most_missed(rows: Sequence[Row]) -> MostMissed | None:
    missed: Counter[tuple[str, str]] = Counter()
    # A variant words a check with its own names.
    titles: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for work in (row.work for row in rows if row.work and row.is_at_work and not row.is_experimenting):
        for check, title in work.missed.items():
            missed[work.lab, check] += 1
            if title:
                titles[work.lab, check][title] += 1
    # A check's id would mean nothing to the instructor, so one without a title is passed over.
    for (lab, check), count in missed.most_common():
        if (lab, check) in titles:
            return MostMissed(lab, plain_title(titles[lab, check].most_common(1)[0][0]), count)
    return None
