"""Where a layer above adds to the start of a lab. By default, nothing is added."""

from contextlib import AbstractContextManager, nullcontext

from ..home import Home
from .spec import Spec


class Hooks:
    def around_staging(self) -> AbstractContextManager[None]:
        return nullcontext()

    def needs_new_cluster(self, home: Home, spec: Spec) -> bool:
        """Whether this lab must not be staged on the cluster that ran the last one."""
        return False

    def after_start(self, home: Home) -> None:
        """Called after each start and reset."""

    def notes_for_brief(self, home: Home) -> list[str]:
        """Return paragraphs of Markdown to add to the brief."""
        return []
