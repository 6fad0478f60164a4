"""The learner's Python interface."""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import SystemRandom
from typing import TYPE_CHECKING, Any

from schedlab_clusters.errors import SchedlabError

from .classroom.nbgrader.run import is_nbgrader_running
from .home import Home
from .lab_shell import environment
from .lab_shell.notebook_binding import bind
from .session.session import Session
from .session_factory import HOOKS, drill_session, lab_session, playground_session, twin_session
from .views import texts
from .views.lab_list import LabList
from .views.prediction import Prediction
from .views.result import CheckResult
from .views.text import Text

if TYPE_CHECKING:
    from kubernetes.client import AppsV1Api, BatchV1Api, CoreV1Api

    from .drills.recipe import Recipe
    from .session.progress import LabProgress
    from .views.explanation import ExplanationView


def _in_notebook() -> bool:
    return "ipykernel" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _show(text: Text | CheckResult) -> None:
    if _in_notebook():
        sys.modules["IPython.display"].display(text)
    else:
        print(text)


def _drill_left(recipe: "Recipe", progress: "LabProgress") -> str:
    topic = f'topic="{recipe.topic}", ' if recipe.topic else ""
    way_back = f"`lab = Lab.drill({topic}level={recipe.level}, seed={recipe.seed})`"
    state = "passed" if progress.passed else "unfinished"
    return f"This is another drill. Your last one is {state}, and your work on it is kept. To go back: {way_back}"


def labs() -> LabList:
    """The labs, with your progress in each."""
    from .practice.mastery import lab_list

    return lab_list(Home.default())


class Lab:
    """A running lab, from `Lab.start`, `Lab.drill` or `Lab.playground`. In a notebook it shows as a live panel."""

    def __init__(self, _session: Session) -> None:
        self._session = _session
        self._client: tuple[str, Any] | None = None

    @classmethod
    def start(
        cls, name: str | Path, *, seed: int | None = None, student: str = "", cluster: str | None = None
    ) -> "Lab":
        """Stage a lab, given by name or folder, and return once its symptom shows. Earlier work on it is resumed."""
        if is_nbgrader_running():
            from .classroom.nbgrader import kernel as autograding

            if session := autograding.start(str(name), seed, str(student), HOOKS):
                return cls._enter(session, "")
        return cls._open(
            lab_session(Home.default(), str(name), seed, cluster, str(student), for_notebook=_in_notebook())
        )

    @classmethod
    def drill(
        cls,
        *,
        topic: str | None = None,
        level: int | None = None,
        seed: int | None = None,
        new: bool = False,
        cluster: str | None = None,
    ) -> "Lab":
        """Start a generated incident. With no arguments, it is one that you need.

        A notebook's cell may be run again, so there the last drill is resumed until it is passed, unless `new` is true.
        """
        from .practice.choosing import choose_recipe, latest_drill, unfinished_drill

        home, may_resume = Home.default(), _in_notebook() and seed is None and not new
        unfinished = unfinished_drill(home, topic, level) if may_resume else None
        recipe = unfinished or choose_recipe(home, topic, level, seed, SystemRandom(), cluster)
        remarks = []
        if (left := latest_drill(home)) and left[0] != recipe:
            remarks.append(_drill_left(*left))
        if unfinished:
            remarks.append("This is your unfinished drill. To leave it for a new one: `lab = Lab.drill(new=True)`")
        return cls._open(drill_session(home, recipe, cluster), preface="\n\n".join(remarks))

    @classmethod
    def playground(
        cls,
        *,
        nodes: int = 3,
        zones: int = 0,
        cluster: str | None = None,
        source: str | Path | None = None,
        context: str | None = None,
        namespaces: str | Sequence[str] = (),
    ) -> "Lab":
        """Start an ungraded cluster with this many workers, spread over this many zones.

        With a dump as `source`, or a `context` of your kubeconfig, it is a twin of that cluster instead.
        """
        if source is None and context is None:
            if namespaces:
                raise SchedlabError("`namespaces` cuts down a twin. Give `source` or `context` too, or leave it out.")
            return cls._open(playground_session(Home.default(), nodes, zones, cluster))
        if (nodes, zones) != (3, 0):
            raise SchedlabError("A twin has its cluster's nodes. Leave out `nodes` and `zones`.")
        files = [] if source is None else [str(Path(source).expanduser())]
        names = [namespaces] if isinstance(namespaces, str) else namespaces
        return cls._open(twin_session(Home.default(), files, context, names, cluster))

    @classmethod
    def _open(cls, session: Session, preface: str = "") -> "Lab":
        notice = session.start(Path.cwd() if _in_notebook() else None)
        # At the end of a long brief, it would be out of sight.
        if preface:
            _show(Text(preface))
        return cls._enter(session, notice)

    @classmethod
    def _enter(cls, session: Session, notice: str) -> "Lab":
        environment.enter(session.home, in_notebook=_in_notebook())
        bind(session.spec.lab, session.spec.variant_key)
        if _in_notebook() and not is_nbgrader_running():
            from .jupyter.results import show_brief

            show_brief(session, texts.brief(session, notice))
        else:
            _show(texts.brief(session, notice))
        return cls(session)

    @property
    def name(self) -> str:
        return self._session.spec.lab

    @property
    def core(self) -> "CoreV1Api":
        from kubernetes.client import CoreV1Api

        return CoreV1Api(self._api_client())

    @property
    def apps(self) -> "AppsV1Api":
        from kubernetes.client import AppsV1Api

        return AppsV1Api(self._api_client())

    @property
    def batch(self) -> "BatchV1Api":
        from kubernetes.client import BatchV1Api

        return BatchV1Api(self._api_client())

    def _api_client(self) -> Any:
        from kubernetes import client, config

        session = self._session

        class LabClient(client.ApiClient):  # type: ignore[misc]
            """A client that is kept in a variable must not reach another lab that runs in this one's place."""

            def call_api(self, *arguments: Any, **options: Any) -> Any:
                session.require_current()
                return super().call_api(*arguments, **options)

        staged = session.use().require_current()
        if self._client is None or self._client[0] != staged:
            settings = client.Configuration()
            config.load_kube_config_from_dict(session.cluster.access().kubeconfig, client_configuration=settings)
            self._client = staged, LabClient(settings)
        return self._client[1]

    def check(self) -> CheckResult:
        """Wait for the cluster to settle, and grade it."""
        report = self._session.use().check()
        if panels := sys.modules.get("schedlab.jupyter.panel"):
            panels.renew_stills(self._session, report)
        return CheckResult(self._session.scenario, report)

    def score(self) -> int:
        """Print the check and return its points, as nbgrader wants of a test cell."""
        if is_nbgrader_running():
            from .classroom.nbgrader import kernel as autograding

            return autograding.score(self._session)
        result = self.check()
        _show(result)
        return result.score

    def hint(self) -> Text:
        """The next hint."""
        return texts.hints(self._session.use().next_hints(), self._session)

    def solution(self) -> Text:
        """One fix, and the debrief."""
        return Text(self._session.solution())

    def explain(self, pod: str, namespace: str | None = None) -> "ExplanationView":
        """Why a pod is Pending, or why it was placed on its node. Its suggestions count as a hint."""
        from .session.explaining import explain_in_lab
        from .views.explanation import ExplanationView

        return ExplanationView.of(explain_in_lab(self._session.use(), pod, namespace))

    def reset(self, *, undo: bool = False) -> None:
        """Discard your work and stage the lab again. With `undo=True`, bring back what the last reset discarded."""
        notice = self._session.reset(undo=undo)
        environment.enter(self._session.home, in_notebook=_in_notebook())
        bind(self.name, self._session.spec.variant_key)
        if results := sys.modules.get("schedlab.jupyter.results"):
            results.withdraw_results_of(self._session)
        _show(Text(notice.replace("`schedlab reset --undo`", "`lab.reset(undo=True)`")))

    def wait(self) -> None:
        """Return once nothing in the cluster is about to change by itself, or after 45 s."""
        if changing := self._session.use().wait_until_settled():
            _show(Text(f"The cluster has not settled: {changing}."))

    def fail_node(self, node: str) -> None:
        """Simulate a node failure. Returns once Kubernetes has marked the node NotReady."""
        self._session.use().fail_node(node)
        _show(texts.node_failed(node))

    def restore_node(self, node: str) -> None:
        """Restore a failed node. Returns once it is Ready."""
        self._session.use().restore_node(node)
        _show(texts.node_restored(node))

    def act(self, action: str) -> None:
        """Run one of the lab's own actions, such as letting a job finish."""
        _show(Text(self._session.use().act(action).text))

    def ask(self, question: str, answer: str = "") -> Prediction:
        """One of the lab's prediction questions. Click a choice, or give its letter, to see whether it is right."""
        return Prediction(self._session.graded_scenario, question, answer)

    def __repr__(self) -> str:
        return f"<Lab {self.name}>"

    def _ipython_display_(self) -> None:
        if _in_notebook() and not is_nbgrader_running():
            from .jupyter.panel import show_panel

            show_panel(self._session.use())
        else:
            print(repr(self))
