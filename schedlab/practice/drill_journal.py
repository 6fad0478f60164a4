"""Reads a drill's journal, since work with kubectl does not update the learner's progress."""

import json
import logging

from ..home import Home
from ..session.progress import LabProgress


def add_work_in_journal(home: Home, drill: str, entry: LabProgress) -> None:
    """Add when the learner first changed something, and the goals that the last check found met."""
    path = home.folder / "work" / f"{drill}-0" / f"{drill}.journal.json"
    if entry.passed or not path.exists():
        return
    try:
        journal = json.loads(path.read_bytes())
        seen = journal.get("seen") or {}
        met = {goal for goal, is_met in seen["checks"].items() if is_met} if seen.get("score") else set()
        began = next((int(step["time"]) for step in journal["steps"] if "by" not in step), 0)
    except (OSError, ValueError, LookupError, AttributeError, TypeError) as error:
        logging.getLogger(__name__).info("%s does not count towards mastery: %r", path, error)
        return
    entry.result_at = entry.result_at or began
    entry.goals_met = sorted(met.union(entry.goals_met))
