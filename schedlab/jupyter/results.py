"""Keeps a notebook from showing a check's result for work that has been reset or replaced.

A kernel can change only the outputs that it has shown. Where our plugin runs, results.js sees to all the others.
"""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from ..practice.drill_session import DrillSession
from ..session.session import Session
from ..views.result import CheckResult
from ..views.text import Text

# It is also in results.js.
_WITHDRAWN = Text("This result was for work that has since been reset or replaced. Run the cell again.")


@dataclass(eq=False)
class _Shown:
    handle: Any
    subject: str
    variant: str
    staging: str
    score: int | None  # a still picture has none, since it follows a reset by itself


_shown: list[_Shown] = []


def _subject(session: Session) -> str:
    """What a notebook is about. One notebook may start several labs, and each keeps its results."""
    return "drills" if isinstance(session, DrillSession) else session.spec.progress_name


def show_brief(session: Session, brief: Text) -> None:
    subject, variant = _subject(session), session.spec.variant_key
    _withdraw([each for each in _shown if each.subject == subject and each.variant != variant])
    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(CheckResult, partial(_show_result, session))
    display(brief, metadata={"schedlab": {"subject": subject, "variant": variant, "time": time.time()}})


def _show_result(session: Session, result: CheckResult) -> None:
    bundle = {"text/plain": repr(result), "text/html": result._repr_html_()}
    note_shown(session, display(bundle, raw=True, display_id=True), result.score)


def note_shown(session: Session, handle: Any, score: int | None = None) -> None:
    state = session.own_state()
    _shown.append(_Shown(handle, _subject(session), session.spec.variant_key, state.staging if state else "", score))


def _checks_of(session: Session) -> list[_Shown]:
    return [each for each in _shown if each.variant == session.spec.variant_key and each.score is not None]


def withdraw_results_of(session: Session) -> None:
    _withdraw(_checks_of(session))


def withdraw_outdated_results(session: Session, staging: str, score: int) -> None:
    """For a reset that was made elsewhere. A lab that was only resumed has the same score, and keeps its results."""
    if (state := session.own_state()) and state.staging == staging:
        earlier = [each for each in _checks_of(session) if each.staging != staging]
        _withdraw([each for each in earlier if each.score != score])
        # The others hold for this staging too, and so stay when later work changes the score.
        for each in earlier:
            each.staging = staging


def _withdraw(results: list[_Shown]) -> None:
    for each in results:
        # A widget's thread may have been first.
        with suppress(ValueError):
            _shown.remove(each)
        each.handle.update(_WITHDRAWN)
