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
    templates.filters["inline"] = lambda text: Markup(markdown.renderInline(text))
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)
