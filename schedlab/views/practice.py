"""Mastery by topic, what is due, and the exams so far."""

import math
import time
from typing import NamedTuple

_BAR_WIDTH = 10
_MOST_EXAMS = 5


class TopicMastery(NamedTuple):
    name: str
    percent: int
    due: int
    is_studied: bool

    @property
    def remark(self) -> str:
        if self.due:
            return f"{self.due} due"
        return "" if self.is_studied else "not studied yet"

    def line(self, width: int) -> str:
        bar = "█" * math.ceil(self.percent * _BAR_WIDTH / 100)
        return f"  {self.name:{width}}  {bar:░<{_BAR_WIDTH}} {self.percent:3}%  {self.remark}".rstrip()


class ExamResult(NamedTuple):
    began: int
    percent: int
    passed: bool
    is_decided: bool = True

    def __str__(self) -> str:
        text = f"{self.percent}% on {time.strftime('%Y-%m-%d', time.localtime(self.began))}"
        if not self.is_decided:
            return f"at least {text} (not decided)"
        return f"{text} (passed)" if self.passed else text


class Practice(NamedTuple):
    topics: list[TopicMastery]
    exams: list[ExamResult]

    @property
    def has_begun(self) -> bool:
        return bool(self.exams) or any(topic.is_studied for topic in self.topics)

    @property
    def due(self) -> str:
        if not (count := sum(topic.due for topic in self.topics)):
            return "Nothing is due."
        return f"{count} {'cause is' if count == 1 else 'causes are'} due for practice."

    @property
    def latest_exams(self) -> str:
        latest = ", ".join(map(str, self.exams[-_MOST_EXAMS:]))
        return f"…, {latest}" if len(self.exams) > _MOST_EXAMS else latest

    def as_text(self) -> str:
        width = max(len(topic.name) for topic in self.topics)
        lines = ["Mastery, from your labs, drills and exams", *(topic.line(width) for topic in self.topics)]
        if self.exams:
            lines.append(f"Exams: {self.latest_exams}")
        return "\n".join([*lines, f"{self.due} For a new incident: schedlab drill"])
