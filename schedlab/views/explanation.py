"""Renders an explanation for a terminal, as plain text and as HTML."""

import io
from collections.abc import Iterator
from typing import Self

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from ..explain.explanation import Explanation, Row, some_of
from ..explain.printable import printable

_BAR_WIDTH = 24
_THREE_COLUMNS_FROM = 100  # characters


class ExplanationView(Explanation):
    @classmethod
    def of(cls, explanation: Explanation) -> Self:
        return cls(**vars(explanation))

    def __rich__(self) -> RenderableType:
        sections: list[RenderableType] = []
        if self.pods:
            sections.append(_labelled([(_text(state, "bold"), _text(names)) for state, names in self.pod_groups()]))
        if self.rejections:
            sections.append(_NodeTable(self.rows()))
        if self.scores:
            sections.append(_scores(self))
        if self.notes:
            notes = [(_text(note.topic.capitalize(), "bold"), _text(note.text)) for note in self.notes]
            sections.append(_labelled(notes))
        sections += _suggestions(self)
        spaced = (part for section in sections for part in ("", section))
        return Group(_text(self.headline, "bold"), _unwrapped(self.summary), *spaced)

    def __repr__(self) -> str:
        page = io.StringIO()
        Console(file=page, width=110, color_system=None, force_jupyter=False).print(self, crop=False)
        return "\n".join(line.rstrip() for line in page.getvalue().splitlines())

    def as_page(self) -> str:
        from .html import render

        return render("explanation_page.html", it=self, some_of=some_of)

    def _repr_html_(self) -> str:
        from .html import render

        return render("explanation.html", it=self, some_of=some_of)


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style, overflow="fold")


def _unwrapped(words: str) -> Segments:
    """Return a line that is never wrapped, so it can be pasted or searched for. It must be printed with crop=False."""
    return Segments([Segment(printable(words)), Segment.line()])


def _table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, border_style="dim")
    for header in headers:
        table.add_column(_text(header), overflow="fold", header_style="not bold dim")
    return table


def _labelled(pairs: list[tuple[Text, Text]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for pair in pairs:
        grid.add_row(*pair)
    return grid


class _NodeTable:
    """In a narrow terminal, node names go above their filters, so that long labels are not split across lines."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        if options.max_width < _THREE_COLUMNS_FROM:
            for row in self._rows:
                yield _names(row)
                yield Padding(_labelled(_reasons(row)), (0, 0, 0, 2), expand=False)
            return
        table = _table("Node", "Filter", "Why")
        table.columns[0].max_width = 30
        table.columns[1].no_wrap = True
        for row in self._rows:
            for number, reason in enumerate(_reasons(row)):
                table.add_row("" if number else _names(row), *reason)
        yield table


def _names(row: Row) -> Text:
    return Text.assemble(_text(row.nodes, "bold"), _text(row.remark and f" {row.remark}", "dim"), overflow="fold")


def _reasons(row: Row) -> list[tuple[Text, Text]]:
    failed = [(_text(f"✗ {found.plugin}", "red"), _text(found.detail)) for found in row.rejections]
    return failed or [(_text("✓ fits", "green"), _text("passes every filter"))]


def _scores(explanation: Explanation) -> Group:
    chart = explanation.chart()
    table, best = _table("Node", "Plugin", "Score", ""), max(*chart.totals.values(), 1)
    table.columns[2].justify = "right"
    for node, total in chart.totals.items():
        name = _text(f"{node} ✓", "green") if node == explanation.node else _text(node)
        table.add_row(name, "total", str(total), _bar(total / best, "█"), style="bold")
        for plugin in chart.plugins:
            score = explanation.scores[node].get(plugin, 0)
            table.add_row("", _text(plugin), str(score), _bar(score / best, "▒"))
    return Group(_text(chart.title, "bold"), table, *(_text(remark, "dim") for remark in chart.remarks))


def _bar(share: float, block: str) -> Text:
    return Text(block * round(share * _BAR_WIDTH), "cyan", no_wrap=True, overflow="crop")


def _suggestions(explanation: Explanation) -> Iterator[RenderableType]:
    for number, suggestion in enumerate(explanation.suggestions, start=1):
        outcome = f" It then fits {some_of(suggestion.nodes)}." if suggestion.nodes else ""
        title = Text.assemble((f"Suggestion {number}: ", "bold"), _text(suggestion.title + outcome), overflow="fold")
        yield Group(title, _unwrapped(f"  {suggestion.command}"))
