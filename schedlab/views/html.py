"""Renders the templates. Everything is escaped, since names and labels come from the learner's cluster."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    markdown = MarkdownIt("js-default").disable("image")
    templates.filters["markdown"] = lambda text: Markup(markdown.render(text))
    # On a board, a goal's title comes from a learner's computer.
    without_links = MarkdownIt("js-default").disable(["image", "link", "autolink"])
    templates.filters["inline"] = lambda text: Markup(without_links.renderInline(text))
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)
