"""What a panel's buttons do, and what is sent to the browser."""

from collections.abc import Callable
from dataclasses import dataclass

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
    # Of a settled cluster too. A notebook's results from an earlier staging are held against this score.
    staging: str = ""
    score: int | None = None
