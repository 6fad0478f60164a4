"""The body of `schedlab explain`: choose the source, then print."""

import json
from collections.abc import Callable

from schedlab_clusters.errors import SchedlabError

from .explanation import Explanation

_WIDEST = 120


def run(
    target: str,
    namespace: str | None,
    files: list[str],
    context: str | None,
    as_json: bool,
    in_lab: Callable[[str, str | None], Explanation],
) -> None:
    if files or context is not None:
        raise SchedlabError("--from and --context cannot be used yet.")
    explanation = in_lab(target, namespace)
    if as_json:
        print(json.dumps(explanation.to_json(), indent=2))
        return
    from rich.console import Console

    console = Console(highlight=False)
    console.width = min(console.width, _WIDEST)
    console.print(explanation, crop=False)
