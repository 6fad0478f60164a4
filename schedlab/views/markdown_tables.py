"""Marks up Markdown's tables so that base.css can show each row as a card where the columns do not fit."""

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

_LETTERS_BETWEEN_COLUMNS = 2
_CELLS = ("th_open", "td_open")


def mark_tables(state: StateCore) -> None:
    """A rule for markdown-it. Each table gets a box that knows the table's least width."""
    marked: list[Token] = []
    start = 0
    for token in state.tokens:
        if token.type == "table_open":
            start = len(marked)
        marked.append(token)
        if token.type == "table_close":
            marked[start:] = _in_a_box(marked[start:])
    state.tokens[:] = marked


def _in_a_box(table: list[Token]) -> list[Token]:
    cells = [(token, _text_of(table[place + 1])) for place, token in enumerate(table) if token.type in _CELLS]
    headings = [text for cell, text in cells if cell.type == "th_open"]
    letters = 0
    for place, heading in enumerate(headings):
        column = cells[place :: len(headings)]
        letters += max((len(word) for _, text in column for word in text.split()), default=0) + _LETTERS_BETWEEN_COLUMNS
        for cell, _ in column[1:]:
            cell.attrSet("data-label", heading)
    box = Token("box_open", "div", 1, attrs={"class": "sl-table", "style": f"--letters: {letters}"}, block=True)
    return [box, *table, Token("box_close", "div", -1, block=True)]


def _text_of(inline: Token) -> str:
    return "".join(child.content for child in inline.children or [])
