"""The notebook's panel: widgets that follow the cluster, and a still picture for the saved notebook."""

import threading
import time
import uuid
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, display

from schedlab_clusters.errors import SchedlabError

from ..session.session import Session
from ..session.spec import LabSpec
from ..views import texts
from ..views.html import render
from ..views.picture import Picture, take_picture
from ..views.result import headline
from ..views.text import Text
from ..workshop.membership import membership_of

_PAUSE_SECONDS = 0.05
_RETRY_SECONDS = 1
# One for each lab in this kernel, however often its cells are run.
_panels: dict[LabSpec, "Panel"] = {}


def show_panel(session: Session) -> None:
    if session.spec not in _panels:
        _panels[session.spec] = Panel(session)
    _panels[session.spec].show()


def renew_stills(session: Session) -> None:
    if panel := _panels.get(session.spec):
        panel.renew_stills()


class Panel:
    def __init__(self, session: Session) -> None:
        self._session, self._id = session, f"sl-{uuid.uuid4().hex}"
        self._picture: Picture | None = None
        self._stills: list[Any] = []
        self._drawing = threading.Lock()
        self._board, self._answer = widgets.HTML(), widgets.HTML()
        self._node = widgets.Dropdown(layout={"width": "auto"}, tooltip="The node to fail or restore")
        self._node.observe(lambda change: self._name_node_button(), "value")
        self._node_button = self._button("Fail node", "Simulate a node failure, or restore it", self._toggle_node)
        self._reset = self._button("Reset", "Discard your work and stage the lab again", self._ask_to_reset)
        self._confirm = self._button("Yes, discard my work", "", self._really_reset, style="danger")
        self._confirm.layout.display = "none"
        grading = [
            self._button("Check", "Grade the lab", self._check, style="primary"),
            self._button("Hint", "Show the next hint", lambda: texts.hints(session.next_hints(), session)),
        ]
        hand = (
            [self._button("Raise hand", "Ask the instructor for help", self._raise_hand)]
            if membership_of(session.home)
            else []
        )
        self._buttons = [*(grading if session.is_graded else []), *hand, self._reset, self._confirm, self._node_button]
        # The board is plain HTML, so a click on a pod reaches Python through this hidden field.
        self._picked = widgets.Text(layout={"display": "none"}).add_class("sl-picked")
        self._picked.observe(lambda change: self._explain(change["new"]), "value")
        toolbar = widgets.HBox([*self._buttons[:-1], self._node, self._node_button, self._picked]).add_class(
            "sl-toolbar"
        )
        # While these widgets live, their style hides the still picture.
        style = widgets.HTML(render("live.html", id=self._id)).add_class("sl-style")
        self._widget = widgets.VBox([style, self._board, toolbar, self._answer]).add_class("sl-live")
        threading.Thread(target=self._follow, daemon=True).start()

    def show(self) -> None:
        self._session.require_current()
        self._draw()
        display(self._widget)
        self._stills.append(display(self._still(), display_id=True))

    def renew_stills(self) -> None:
        self._draw()
        for still in self._stills:
            still.update(self._still())

    def _still(self) -> HTML:
        return HTML(render("still.html", picture=self._picture, id=self._id))

    def _follow(self) -> None:
        seen = 0
        while True:
            try:
                self._session.require_current()
                if seen != (seen := self._session.cluster.wait_for_change(seen, 5)):
                    began = time.monotonic()
                    self._draw()
                    # A large cluster is drawn less often, so that drawing never blocks the kernel.
                    time.sleep(max(_PAUSE_SECONDS, 2 * (time.monotonic() - began)))
            except (SchedlabError, OSError) as error:
                self._board.value, seen = render("notice.html", lab=self._session.spec.lab, message=str(error)), 0
                time.sleep(_RETRY_SECONDS)

    def _draw(self) -> None:
        with self._drawing:
            session, began = self._session, time.time()
            texts_of_files = session.work_dir.read_files(session.scenario)
            picture = self._picture = take_picture(session)
            if picture.report and not picture.motion and not picture.report.early:
                session.note_result(picture.report, began, texts_of_files)
            self._board.value = render("panel.html", picture=picture, live=True)
            if self._node.options != tuple(picture.workers):
                chosen = self._node.value
                self._node.options = tuple(picture.workers)
                self._node.value = chosen if chosen in picture.workers else next(iter(picture.workers), None)
            self._name_node_button()

    def _is_chosen_node_up(self) -> bool:
        return self._picture is None or self._picture.workers.get(self._node.value, True)

    def _name_node_button(self) -> None:
        self._node_button.description = "Fail node" if self._is_chosen_node_up() else "Restore node"

    def _button(self, title: str, tooltip: str, action: Callable[[], Any], style: str = "") -> Any:
        button = widgets.Button(description=title, tooltip=tooltip, button_style=style, layout={"width": "auto"})
        button.on_click(lambda button: self._run_in_thread(action))
        return button

    def _run_in_thread(self, action: Callable[[], Any]) -> None:
        """Run the action in a thread, so that cells can run while a check waits for the cluster."""

        def work() -> None:
            try:
                self._session.use()
                self._answer.value = action()._repr_html_()
            except (SchedlabError, OSError) as error:
                self._answer.value = render("notice.html", lab=self._session.spec.lab, message=str(error))
            finally:
                self._enable(True)

        self._enable(False)
        self._confirm.layout.display = "none"
        self._answer.value = Text("Working…")._repr_html_()
        threading.Thread(target=work, daemon=True).start()

    def _enable(self, enabled: bool) -> None:
        for button in self._buttons:
            button.disabled = not enabled

    def _check(self) -> Text:
        report = self._session.check()
        self._draw()
        return Text(f"**{headline(report)}**\n\n{self._session.scenario.debrief if report.passed else ''}")

    def _raise_hand(self) -> Text:
        from ..workshop.reporting import set_hand

        return Text(set_hand(self._session.home, is_up=True))

    def _ask_to_reset(self) -> Text:
        self._confirm.layout.display = None
        return Text(
            "A reset discards your changes to the cluster and to the lab's files. Confirm it above, or keep working. "
            "`lab.reset(undo=True)` undoes a reset."
        )

    def _really_reset(self) -> Text:
        return Text(self._session.reset().replace("`schedlab reset --undo`", "`lab.reset(undo=True)`"))

    def _toggle_node(self) -> Text:
        node = self._node.value or ""
        if self._is_chosen_node_up():
            self._session.fail_node(node)
            return texts.node_failed(node)
        self._session.restore_node(node)
        return texts.node_restored(node)

    def _explain(self, picked: str) -> None:
        from ..session.explaining import explain_in_lab
        from ..views.explanation import ExplanationView

        if picked:
            self._picked.value = ""
            namespace, _, pod = picked.partition("/")
            # A stray click should not cost a hint, so this leaves the suggestions to `lab.explain`.
            explain = partial(explain_in_lab, self._session, pod, namespace, suggest=False)
            self._run_in_thread(lambda: ExplanationView.of(explain()))
