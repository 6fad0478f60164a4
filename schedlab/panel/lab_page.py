"""The panel of a lab, a drill or a playground."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..session.explaining import explain_in_lab
from ..session.session import Session
from ..views import texts
from ..views.explanation import ExplanationView
from ..views.html import render
from ..views.picture import Picture
from ..views.result import headline
from ..views.timeline import take_timeline
from ..workshop.membership import Membership, membership_of
from .grade import is_passed, is_settled, picture_for_learner, result_of, still, verdicts
from .next_steps import next_steps
from .page import Action, Drawing


@dataclass
class _Answer:
    """What a button said. It goes when the fact that it rests on changes, or when the lab is staged again."""

    html: Callable[[], str]
    fact: Callable[[Picture], object] = lambda picture: None
    pod: str = ""
    made_for: object = None  # the staging and the fact, at its first drawing
    drawn: tuple[Picture, str] | None = None


def _placement(picture: Picture) -> object:
    return verdicts(picture), picture.pending, [node.pods for nodes in picture.groups.values() for node in nodes]


def _warnings(home: Home, membership: Membership | None) -> list[str]:
    about_saving = home.journal_warning.read_text() if home.journal_warning.exists() else ""
    return list(filter(None, [about_saving, membership.problem if membership else ""]))


class LabPage:
    def __init__(self, session: Session, root: Path | None) -> None:
        self.session, self._root = session, root
        self._picture: Picture | None = None
        self._pictured: object = None
        self._changes = 0
        self._answer: _Answer | None = None
        self._was_passed = False
        self._drawn_staging, self._drawn_hints = "", 0
        self._node = self._body = self._result = self._still = self._passed_staging = ""

    @property
    def actions(self) -> Mapping[str, Action]:
        return {
            "check": self._check,
            "hint": self._hint,
            "hints-again": lambda value: self._show_hints(),
            "solution": lambda value: self._say(self.session.use().solution()),
            "explain": self._explain,
            "hand": self._hand,
            "ask-to-reset": self._ask_to_reset,
            "reset": self._reset,
            "resume": lambda value: self._say(self.session.start()),
            "choose-node": partial(setattr, self, "_node"),
            "fail-node": partial(self._switch_node, is_up=False),
            "restore-node": partial(self._switch_node, is_up=True),
            "close": lambda value: self._say(""),
        }

    def wait(self, seconds: float) -> None:
        self.session.cluster.wait_for_change(self._changes, seconds)

    def draw(self) -> Drawing:
        session, staging = self.session, self.session.require_current()
        self._changes = session.cluster.wait_for_change(0, 0)
        inputs = staging, self._changes, session.work_dir.read_files(session.scenario)
        # A cluster can settle by time alone.
        if not self._picture or inputs != self._pictured or not is_settled(self._picture):
            self._picture, self._pictured = picture_for_learner(session, self._picture), inputs
            self._body = render("cluster.html", picture=self._picture, live=True)
        picture, membership = self._picture, membership_of(session.home)
        self._show_hints_that_came_back(staging)
        if is_settled(picture):
            if is_passed(picture) and not self._was_passed:
                self._show_pass()
            self._was_passed = is_passed(picture)
            # Notebooks end with experiments that break a passed lab for a while. The saved picture keeps the pass.
            if self._result != result_of(picture) and self._passed_staging != staging:
                self._result, self._still = result_of(picture), still(picture)
            if self._was_passed:
                self._passed_staging = staging
        if self._node not in picture.workers:
            self._node = next(iter(picture.workers), "")
        toolbar = render(
            "toolbar.html",
            session=session,
            picture=picture,
            node=self._node,
            hints_shown=self._hints_shown(),
            has_solution=session.is_graded and bool(session.scenario.fixes()),
            membership=membership,
            steps=next_steps(session, self._root) if is_passed(picture) else [],
        )
        return Drawing(
            top=render("panel-top.html", picture=picture, warnings=_warnings(session.home, membership)),
            body=self._body,
            answer=self._draw_answer(staging, picture),
            toolbar=toolbar,
            still=self._still,
            result=self._result,
            staging=staging,
            score=picture.report.score if picture.report and is_settled(picture) else None,
        )

    def _draw_answer(self, staging: str, picture: Picture) -> str:
        if not (answer := self._answer):
            return ""
        answer.made_for = answer.made_for or (staging, answer.fact(picture))
        if answer.made_for != (staging, answer.fact(picture)):
            if self._answer is answer:
                self._answer = None
            return ""
        if not answer.drawn or answer.drawn[0] is not picture:
            answer.drawn = picture, render("answer.html", html=answer.html(), pod=answer.pod)
        return answer.drawn[1]

    def show_error(self, message: str) -> None:
        self._answer = _Answer(partial(render, "notice.html", lab="", message=message), _placement)

    def _say(self, markdown: str, fact: Callable[[Picture], object] = lambda picture: None, **button: str) -> None:
        self._answer = (
            _Answer(partial(render, "said.html", markdown=markdown, button=button), fact) if markdown else None
        )

    def _check(self, value: str) -> None:
        report = self.session.use().check()
        if report.passed:
            self._show_pass()
        else:
            self._say(f"**{headline(report)}**", lambda picture: (verdicts(picture), bool(picture.motion)))

    def _show_pass(self) -> None:
        def html() -> str:
            session = self.session
            assert self._picture and self._picture.report
            return render(
                "passed.html",
                headline=headline(self._picture.report),
                timeline=take_timeline(session),
                debrief=session.scenario.debrief,
                steps=next_steps(session, self._root),
            )

        self._answer = _Answer(html, is_passed)

    def _hints_shown(self) -> int:
        state = self.session.read_state()
        return state.hints if state else 0

    def _hint(self, number: str) -> None:
        """The button names its hint, so a second click on it uses no further one."""
        if int(number) > self._hints_shown():
            self.session.use().next_hints()
        self._show_hints()

    def _show_hints(self, preface: str = "") -> None:
        hints = list(self.session.scenario.hints[: self._hints_shown()])
        # The newest comes first, since the answer's box is small.
        self._say(f"{preface}\n\n{texts.hints(hints, self.session, newest_first=True)!r}")

    def _show_hints_that_came_back(self, staging: str) -> None:
        """Only an undo gives a new staging more hints than the last. It may come from a cell or a terminal."""
        shown = self._hints_shown()
        is_answered = self._answer and not self._answer.made_for
        if self._drawn_staging not in ("", staging) and shown > self._drawn_hints and not is_answered:
            self._show_hints()
        self._drawn_staging, self._drawn_hints = staging, shown

    def _explain(self, target: str) -> None:
        namespace, _, name = target.partition("/")

        def html() -> str:
            try:
                # A stray click should not cost a hint, so this leaves the suggestions to `lab.explain`.
                return ExplanationView.of(explain_in_lab(self.session, name, namespace, suggest=False))._repr_html_()
            except SchedlabError as error:
                return render("notice.html", lab=name, message=str(error))

        self.session.use()
        self._answer = _Answer(html, pod=target)

    def _hand(self, direction: str) -> None:
        from ..workshop.connection import Undelivered
        from ..workshop.reporting import set_hand

        def standing(picture: Picture) -> object:
            membership = membership_of(self.session.home)
            return membership and (membership.hand, membership.problem)

        try:
            said = set_hand(self.session.home, is_up=direction == "up")
        except Undelivered as failure:
            # As an answer, it is shown until the board confirms the hand.
            said = str(failure)
        self._say(said, standing)

    def _ask_to_reset(self, value: str) -> None:
        warning = "A reset discards your changes to the cluster and to the lab's files. It can be undone."
        self._say(warning, do="reset", title="Yes, discard my work", value="")

    def _reset(self, value: str) -> None:
        # The toolbar offers the undo, in place of the command.
        notice = self.session.reset(undo=value == "undo").partition(" To get your work")[0]
        if self._hints_shown():
            self._show_hints(notice)
        else:
            self._say(notice, _placement)

    def _switch_node(self, node: str, *, is_up: bool) -> None:
        session = self.session.use()
        (session.restore_node if is_up else session.fail_node)(node)
        said = (texts.node_restored if is_up else texts.node_failed)(node)
        self._say(repr(said), lambda picture: picture.workers.get(node))
