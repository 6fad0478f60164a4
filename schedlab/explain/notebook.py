"""An explanation as HTML, for a cell's output and the panel."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from .explanation import Explanation, some_of


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(files(__package__).joinpath("explanation.html").read_text(encoding="utf-8"))


def html(explanation: Explanation) -> str:
    return _template().render(it=explanation, some_of=some_of)
