"""A check's outcome, as text, HTML and JSON."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from schedlab_grader import Report

from ..scenario.loading import Scenario
from .text import Text

if TYPE_CHECKING:
    from rich.console import RenderableType


def headline(report: Report) -> str:
    score = f"{report.score} of {report.max_score} points"
    if report.passed:
        return f"Passed: {score}."
    if report.unsettled:
        return f"Not yet: the cluster has not settled ({report.unsettled})."
    if any(result.is_guard and not result.passed for result in report.results):
        return f"Not yet: a rule is broken, so {score}."
    if left_open := sum(result.points for result in report.results if not result.graded):
        return f"{score}, and {left_open} more are not graded here."
    return f"Not yet: {score}."


def final_headline(report: Report) -> str:
    """For work that was handed in, and so will not get better."""
    text = headline(report).removeprefix("Not yet: ")
    return text[0].upper() + text[1:]


class CheckResult:
    """True when the lab is passed."""

    def __init__(self, _scenario: Scenario, _report: Report) -> None:
        self._scenario, self._report = _scenario, _report
        self.passed, self.score, self.max_score = _report.passed, _report.score, _report.max_score

    def __bool__(self) -> bool:
        return self.passed

    def to_json(self) -> dict[str, Any]:
        checks = [
            {
                "id": result.id,
                "passed": result.passed,
                "message": result.message,
                "title": result.title,
                "kind": "guard" if result.is_guard else "goal",
                "points": result.points,
                "look_at": result.look_at,
                "graded": result.graded,
            }
            for result in self._report.results
        ]
        return {
            "lab": self._scenario.name,
            "outcome": "passed" if self.passed else "not-yet",
            "message": headline(self._report),
            "passed": self.passed,
            "score": self.score,
            "max_score": self.max_score,
            "checks": checks,
        }

    def _lines(self) -> Iterator[tuple[str, str]]:
        """Each line, with its terminal style."""
        for result in self._report.results:
            verdict = ("kept", "BROKEN") if result.is_guard else ("done", "not yet")
            points = "" if result.is_guard else f" ({result.points} points)"
            yield f"{verdict[not result.passed]:>7}  {result.title}{points}", "green" if result.passed else "bold red"
            if not result.passed:
                yield f"{'':9}{result.message}", ""
                if result.look_at:
                    yield f"{'':9}Look at: {result.look_at}", "dim"
        yield f"\n{headline(self._report)}", "bold"

    def __repr__(self) -> str:
        return "\n".join(line for line, _ in self._lines())

    def __rich__(self) -> "RenderableType":
        from rich.console import Group
        from rich.text import Text as Styled

        lines = [Styled(line, style, overflow="ignore", no_wrap=True) for line, style in self._lines()]
        return Group(*lines, *(["", Text(self._scenario.debrief).__rich__()] if self.passed else []))

    def _repr_html_(self) -> str:
        from .html import render

        debrief = self._scenario.debrief if self.passed else ""
        return render("result.html", report=self._report, headline=headline(self._report), debrief=debrief)
