"""What a panel's page offers, and what is sent to the browser."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from ..session.session import Session

# It takes the button's own value, such as a pod's name, and may take long.
Action = Callable[[str], None]


@dataclass(frozen=True)
class Drawing:
    """The browser replaces only the parts that changed, so the others keep their scroll position and selection."""

    top: str = ""
    body: str = ""
    answer: str = ""
    toolbar: str = ""
    # The picture for a saved notebook, and what tells when one is out of date. Both are from a settled cluster.
    still: str = ""
    result: str = ""


class Page(Protocol):
    @property
    def session(self) -> Session: ...

    @property
    def actions(self) -> Mapping[str, Action]: ...

    def wait(self) -> None:
        """Return when something may have changed, or after about a second."""

    def draw(self) -> Drawing: ...

    def show_error(self, message: str) -> None: ...
