"""The curriculum with the learner's progress."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..catalog import Entry
from ..progress import Standing, status_of


class LabList:
    def __init__(self, _entries: Sequence[Entry], _standings: Mapping[str, Standing]) -> None:
        self._rows = [(entry, status_of(_standings.get(entry.name))) for entry in _entries]

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {
                "name": lab.name,
                "title": lab.title,
                "topics": list(lab.topics),
                "minutes": lab.minutes,
                "status": status,
                "simulator_only": lab.simulator_only or None,
            }
            for lab, status in self._rows
        ]

    def __repr__(self) -> str:
        width = max(len(lab.name) for lab, _ in self._rows)
        rows = [("LAB", "STATUS", "TIME", "TITLE")]
        rows += [
            (lab.name, status, f"{lab.minutes} min", lab.title + " (simulator only)" * bool(lab.simulator_only))
            for lab, status in self._rows
        ]
        return "\n".join(f"{name:{width}}  {status:7}  {time:6}  {title}" for name, status, time, title in rows)

    def _repr_html_(self) -> str:
        from .html import render

        return render("labs.html", rows=self._rows)
