"""What a notebook's `lab` cell shows: a still picture to save, and a live panel or the way to it."""

import os
import sys
import time
from collections import defaultdict
from functools import partial
from typing import Any

from IPython.display import display

from schedlab_clusters.kube.objects import Json
from schedlab_grader import Report

from ..panel.grade import is_settled, picture_for_learner, result_of, still
from ..session.session import Session
from ..session.spec import Spec
from .results import note_shown, withdraw_outdated_results
from .workspace import SERVED_HOME

_CATCH_UP_SECONDS = 10
_MIME_TYPE = "application/vnd.schedlab.panel+json"
# One widget for each lab in this kernel, however often its cells are run.
_widgets: dict[Spec, Any] = {}
_stills: dict[Spec, list[Any]] = defaultdict(list)
_results: dict[Spec, str] = {}
# The staging in which a check passed. A busy widget may never draw that pass, and would then replace its picture.
_passed: dict[Spec, str] = {}


def _is_served(session: Session) -> bool:
    """VS Code can use a server's kernels, but loads none of its pages. It puts this name into the kernel."""
    in_vs_code = "__vsc_ipynb_file__" in sys.modules["IPython"].get_ipython().user_ns
    return os.environ.get(SERVED_HOME) == str(session.home.folder) and not in_vs_code


def _bundle(session: Session, picture_html: str, result: str) -> Json:
    _results[session.spec] = result
    live = {} if session.spec in _widgets else {_MIME_TYPE: {"variant": session.spec.variant_key, "result": result}}
    return live | {"text/html": picture_html, "text/plain": f"<Lab {session.spec.lab}>"}


def show_panel(session: Session) -> None:
    picture = picture_for_learner(session)
    if not _is_served(session):
        if session.spec not in _widgets:
            from .widget import panel_widget

            _widgets[session.spec] = panel_widget(session, partial(_follow_result, session))
        display(_widgets[session.spec])
    result = result_of(picture) if is_settled(picture) else ""
    handle = display(_bundle(session, still(picture), result), raw=True, display_id=True)
    _stills[session.spec].append(handle)
    note_shown(session, handle)


def renew_stills(session: Session, report: Report) -> None:
    """A picture is drawn from a cache, which may be a moment behind the check that gave this report."""
    deadline, seen = time.monotonic() + _CATCH_UP_SECONDS, 0
    while _stills[session.spec] and not report.unsettled and time.monotonic() < deadline:
        picture = picture_for_learner(session)
        if is_settled(picture) and picture.report and picture.report.score == report.score:
            _passed[session.spec] = _staging_of(session) if report.passed else ""
            _replace_stills(session, still(picture), result_of(picture))
            return
        seen = session.cluster.wait_for_change(seen, 0.5)


def _staging_of(session: Session) -> str:
    state = session.read_state()
    return state.staging if state else "none"


def _follow_result(session: Session, state: Json) -> None:
    if state["score"] is not None:
        withdraw_outdated_results(session, state["staging"], state["score"])
    is_new = state["result"] and state["result"] != _results.get(session.spec)
    if is_new and _passed.get(session.spec) != _staging_of(session):
        _replace_stills(session, state["still"], state["result"])


def _replace_stills(session: Session, picture_html: str, result: str) -> None:
    for handle in _stills[session.spec]:
        handle.update(_bundle(session, picture_html, result), raw=True)
