"""Renders the templates. Everything is escaped, since names and labels come from the learner's cluster."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from .markdown_tables import mark_tables

# What a ReplicaSet, Job, DaemonSet or StatefulSet adds to a pod's name. Random parts have no vowels.
_POD_SUFFIX = re.compile(r"(-[b-df-hj-np-tv-z2-9]{5,10}|-\d+){1,2}$")
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[/=:])")


def _by_workload(pods: Iterable[Any]) -> list[tuple[str, list[Any]]]:
    grouped = defaultdict(list)
    for pod in pods:
        grouped[_POD_SUFFIX.sub("", pod.name)].append(pod)
    return list(grouped.items())


def _in_all(lists: Iterable[Sequence[str]]) -> list[str]:
    first, *others = lists
    return [entry for entry in first if all(entry in other for other in others)]


def _breakable(name: str) -> Markup:
    """In a node's narrow box, a long label or reason then wraps between its words."""
    return Markup("<wbr>").join(_BETWEEN_WORDS.split(name))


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
    markdown.core.ruler.push("mark_tables", mark_tables)
    templates.filters["markdown"] = lambda text: Markup(markdown.render(text))
    # On a board, a goal's title comes from a learner's computer.
    without_links = MarkdownIt("js-default").disable(["image", "link", "autolink"])
    templates.filters["inline"] = lambda text: Markup(without_links.renderInline(text))
    templates.filters |= {"by_workload": _by_workload, "in_all": _in_all, "breakable": _breakable}
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)
