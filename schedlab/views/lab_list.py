"""The curriculum by topic, with the learner's progress."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..scenario.catalog import Entry
from ..session.progress import LabProgress, next_lab, status_of
from .practice import Practice


@dataclass(frozen=True)
class _Row:
    lab: Entry
    status: str
    progress: LabProgress

    @property
    def record(self) -> str:
        if self.status == "new":
            return ""
        attempts, hints = self.progress.attempts, self.progress.hints
        tallies = f"{attempts} attempt{'' if attempts == 1 else 's'}, {hints} hint{'' if hints == 1 else 's'}"
        return f"best score {self.progress.best_score}, {tallies}, {math.ceil(self.progress.seconds / 60)} min"

    def to_json(self, *, is_next: bool) -> dict[str, Any]:
        return {
            **{key: getattr(self.lab, key) for key in ("name", "title", "topics", "minutes", "style", "level", "cka")},
            "status": self.status,
            "simulator_only": self.lab.simulator_only or None,
            "next": is_next,
            **{key: getattr(self.progress, key) for key in ("attempts", "best_score", "seconds", "hints")},
        }

    def line(self, width: int) -> str:
        lab = self.lab
        tags = f"{lab.minutes:2} min  {lab.level:12}  {'CKA' if lab.cka else '':3}"
        title = f"{lab.title} (simulator only)" if lab.simulator_only else lab.title
        text = f"  {lab.name:{width}}  {self.status:7}  {tags}  {title}"
        return f"{text}\n  {'':{width}}  {self.record}" if self.record else text


class LabList:
    def __init__(self, _entries: Sequence[Entry], _progress: Mapping[str, LabProgress], _practice: Practice) -> None:
        self._practice = _practice
        self._rows = [
            _Row(lab, status_of(_progress.get(lab.name)), _progress.get(lab.name, LabProgress())) for lab in _entries
        ]
        self._next = next_lab(_entries, _progress)

    def _by_topic(self) -> dict[str, list[_Row]]:
        """Group the rows under headings, by each lab's first topic."""
        topics: dict[str, list[_Row]] = {}
        for row in self._rows:
            topics.setdefault(row.lab.topics[0], []).append(row)
        return {
            f"{topic}: {sum(row.status == 'passed' for row in rows)} of {len(rows)} passed": rows
            for topic, rows in topics.items()
        }

    def to_json(self) -> list[dict[str, Any]]:
        return [row.to_json(is_next=row.lab is self._next) for row in self._rows]

    def __repr__(self) -> str:
        width = max(len(row.lab.name) for row in self._rows)
        blocks = [
            "\n".join([heading, *(row.line(width) for row in rows)]) for heading, rows in self._by_topic().items()
        ]
        if self._practice.has_begun:
            blocks.append(self._practice.as_text())
        advice = f"Next: schedlab start {self._next.name}" if self._next else "All passed. Next: schedlab exam"
        return "\n\n".join([*blocks, advice])

    def _repr_html_(self) -> str:
        from .html import render

        taken = time.strftime("%Y-%m-%d %H:%M")
        return render("labs.html", topics=self._by_topic(), next=self._next, practice=self._practice, taken=taken)
