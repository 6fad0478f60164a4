"""An explanation for a terminal, and the same without colour for `repr`."""

import io
from collections.abc import Iterator

from rich import box
from rich.console import Console, Group, RenderableType
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from .explanation import Explanation, some_of

_BAR_WIDTH = 20
# Names and messages come from a dump or a cluster, and must not be able to drive the terminal.
_CONTROL_CHARACTERS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def renderable(explanation: Explanation) -> RenderableType:
    parts: list[RenderableType] = [Group(_text(explanation.headline, "bold"), _text(explanation.summary))]
    for section in (_pods, _nodes, _scores, _notes, _suggestions):
        for part in section(explanation):
            parts += ["", part]
    return Group(*parts)


def plain_text(explanation: Explanation) -> str:
    page = io.StringIO()
    Console(file=page, width=100, color_system=None, force_jupyter=False).print(renderable(explanation), crop=False)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def _text(words: str, style: str = "") -> Text:
    return Text(words.translate(_CONTROL_CHARACTERS), style, overflow="fold")


def _table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(_text(header), overflow="fold")
    return table


def _labelled(pairs: list[tuple[str, str]]) -> Iterator[RenderableType]:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for label, words in pairs:
        grid.add_row(_text(label, "bold"), _text(words))
    if pairs:
        yield grid


def _pods(explanation: Explanation) -> Iterator[RenderableType]:
    return _labelled(explanation.pod_groups())


def _nodes(explanation: Explanation) -> Iterator[RenderableType]:
    table = _table("Node", "Rule", "Why")
    table.columns[0].max_width = 32
    table.columns[1].no_wrap = True
    for row in explanation.rows():
        reasons = [
            (_text(f"✗ {found.plugin}", "red"), _text(f"{row.example}, for one: " * bool(row.example) + found.detail))
            for found in row.rejections
        ] or [(_text("✓ fits", "green"), _text("passes every filter"))]
        for number, reason in enumerate(reasons):
            table.add_row(_text("" if number else row.nodes), *reason)
    if table.rows:
        yield table


def _scores(explanation: Explanation) -> Iterator[RenderableType]:
    if not explanation.scores:
        return
    chart = explanation.chart()
    table, best = _table("Node", "Plugin", "Score", ""), max(*chart.totals.values(), 1)
    table.columns[2].justify = "right"
    for node, total in chart.totals.items():
        chosen = " (chosen)" if node == explanation.node else ""
        table.add_row(_text(node + chosen), "total", str(total), _bar(total / best, "█"), style="bold")
        for plugin in chart.plugins:
            score = explanation.scores[node].get(plugin, 0)
            table.add_row("", _text(plugin), str(score), _bar(score / best, "▒"))
    remarks = [f"{chart.left_out} more nodes scored no higher."] if chart.left_out else []
    if chart.level:
        remarks.append(f"The same on every node: {', '.join(chart.level)}.")
    yield Group(_text("The scheduler's weighted scores when it placed the pod", "bold"), table, *map(_text, remarks))


def _bar(share: float, block: str) -> Text:
    return Text(block * round(share * _BAR_WIDTH), "cyan", no_wrap=True, overflow="crop")


def _notes(explanation: Explanation) -> Iterator[RenderableType]:
    notes = [(note.topic.capitalize(), note.text) for note in explanation.notes]
    return _labelled(notes + [("Near miss", words) for words in explanation.near_misses])


def _suggestions(explanation: Explanation) -> Iterator[RenderableType]:
    for number, suggestion in enumerate(explanation.suggestions, start=1):
        outcome = f" It then fits {some_of(suggestion.nodes)}." if suggestion.nodes else ""
        # A raw segment is not wrapped, so the command can be pasted. Print it with crop=False.
        command = Segments([Segment(f"  {suggestion.command.translate(_CONTROL_CHARACTERS)}"), Segment.line()])
        yield Group(_text(f"Suggestion {number}: ", "bold") + _text(suggestion.title + outcome), command)
