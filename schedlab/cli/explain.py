"""Runs `schedlab explain`: reads objects from a lab, a dump or a context, and prints the explanation."""

import gc
import json
import sys
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..explain.diagnosis import explain
from ..explain.target import split_namespace
from .shared import latest_session, show

_WIDEST = 120


def run(
    target: str, namespace: str | None, files: list[str], context: str | None, as_json: bool, html: Path | None
) -> None:
    if files and context is not None:
        raise SchedlabError("Give --from or --context, not both.")
    target, namespace = split_namespace(target, namespace)
    # The process exits soon, and the garbage collector would scan a large cluster's objects many times.
    gc.disable()
    if files:
        from ..explain.sources.dump import read_dump

        explanation = explain(read_dump(files, namespace), target, namespace)
    elif context is not None:
        from ..explain.sources.context import read_context

        objects, unread = read_context(context, namespace)
        explanation = explain(objects, target, namespace, unread=unread, context=context)
    else:
        from ..session.explaining import explain_in_lab

        explanation = explain_in_lab(latest_session().use(), target, namespace)
    if html:
        from ..views.explanation import ExplanationView

        html.write_text(ExplanationView.of(explanation).as_page(), encoding="utf-8")
        print(f"Wrote {html}", file=sys.stderr)
    if as_json:
        print(json.dumps(explanation.to_json(), indent=2))
    else:
        from ..views.explanation import ExplanationView

        show(ExplanationView.of(explanation), _WIDEST)
