"""An explanation as HTML, for a cell's output and the panel."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template

from .explanation import Explanation, some_of


@cache
def _template() -> Template:
    loader = ChoiceLoader([PackageLoader(__package__), PackageLoader("schedlab.views")])
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return templates.get_template("explanation.html")


def html(explanation: Explanation) -> str:
    return _template().render(it=explanation, some_of=some_of)
