"""One lab in a home, and whether it runs. Kernel, terminal and command line each open it from the same files."""

from contextlib import AbstractContextManager
from pathlib import Path

from schedlab_clusters.backends import backend_named
from schedlab_clusters.errors import ClusterUnavailable
from schedlab_clusters.files import MEGABYTES_AFTER_RUNNING_OUT, require_room
from schedlab_clusters.kube.objects import Json

from ..home import Home
from ..runner.journal import SUFFIX
from ..scenario.archive import Archive
from ..scenario.loading import Scenario, load_scenario
from ..scenario.playground import playground
from ..scenario.revision import Revision
from . import progress
from .hooks import Hooks
from .spec import LabSpec, PlaygroundSpec, Spec, TaskSpec
from .state import SessionState
from .work_dir import WorkDir


class OpenLab:
    def __init__(self, home: Home, spec: Spec, hooks: Hooks | None = None) -> None:
        self.home, self.spec, self.hooks = home, spec, hooks or Hooks()
        self.backend = backend_named(spec.cluster)
        self.cluster = self.backend.open(home.folder)
        self.is_graded = isinstance(spec, LabSpec)
        self._archive = Archive(home.revisions)
        self.just_loaded: Scenario | None = None  # the lab as it is now. It saves the next load, and only that one
        self._scenario: Scenario | None = None
        self._staged_revision: str | None = None  # when the state was last read

    def read_state(self) -> SessionState | None:
        """Each operation begins with this, and so notices that another process has staged another revision."""
        state = SessionState.of(self.home)
        self._staged_revision = state.revision if state and state.spec == self.spec else ""
        return state

    def own_state(self) -> SessionState | None:
        """None unless this lab was started last."""
        state = self.read_state()
        return state if state and state.spec == self.spec else None

    @property
    def scenario(self) -> Scenario:
        """As it was staged, if this lab was started last. Only its goals follow an edit to the lab."""
        if self._staged_revision is None:
            self.read_state()
        staged = self._staged_revision or ""
        if not self._scenario or (staged and not self._scenario.revision.stages_like(Revision.parse(staged))):
            self._scenario = self._staged_as(staged)
        return self._scenario

    @scenario.setter
    def scenario(self, scenario: Scenario) -> None:
        self._scenario = scenario

    def _staged_as(self, revision: str) -> Scenario:
        """Without a revision, or if no copy of it was kept: the lab as it is now."""
        spec, known = self.spec, self._scenario
        if isinstance(spec, PlaygroundSpec):
            return playground(spec.nodes, spec.zones)
        assert isinstance(spec, LabSpec)
        scenario, self.just_loaded = self.just_loaded or load_scenario(Path(spec.folder), spec.seed), None
        if revision:
            scenario = self._archive.staged_as(scenario, Revision.parse(revision), spec.seed) or scenario
        return known if known and known.revision == scenario.revision else scenario

    @property
    def is_saved(self) -> bool:
        """Whether the work is kept in a journal."""
        return True

    @property
    def work_dir(self) -> WorkDir:
        state = self.read_state()
        return self._work_dir(state.notebook_folder if state else "")

    def _work_dir(self, notebook_folder: str = "") -> WorkDir:
        in_home = self.home.folder / "work" / f"{self.spec.lab}-{self.spec.work_id.seed}"
        folder = Path(notebook_folder) if notebook_folder and self.is_graded else in_home
        return WorkDir(self.home, self.spec, in_home / f"{self.spec.lab}{SUFFIX}", folder)

    def _updating_progress(self) -> AbstractContextManager[progress.LabProgress]:
        return progress.updating(self.home, self.spec.progress_name)

    def help_used(self) -> Json:
        entry = progress.read_progress(self.home).get(self.spec.progress_name, progress.LabProgress())
        return {"hints": entry.hints, "solution": entry.saw_solution}

    @property
    def _resume_advice(self) -> str:
        state = self.read_state()
        command = self.spec.start_command(state.spec if state else None)
        if isinstance(self.spec, TaskSpec):
            return f"type: {command}"
        return f"run the notebook's first cell again, or: {command}"

    def is_current(self) -> bool:
        state = self.own_state()
        return bool(state and state.staging and self.cluster.is_running() and not self.cluster.is_outdated())

    def require_current(self) -> str:
        """Returns the name of the present staging."""
        state, lab = self.read_state(), self.spec.shown_name
        if state and state.spec == self.spec and self.home.idle_marker.exists():
            raise ClusterUnavailable(
                f"{lab} is stopped, because it was idle. Your next command or click starts it again, with your work."
            )
        if state is None or not self.cluster.is_running():
            if state:
                require_room(self.home.folder, MEGABYTES_AFTER_RUNNING_OUT)
            raise ClusterUnavailable(f"No cluster is running. To start {lab}, {self._resume_advice}")
        if state.spec != self.spec:
            other = f"another variant of {lab}" if state.spec.shown_name == lab else state.spec.shown_name
            raise ClusterUnavailable(
                f"This lab is {lab}, but the cluster now runs {other}. To come back, {self._resume_advice}"
            )
        if self.cluster.is_outdated():
            raise ClusterUnavailable(
                f"{lab} was started by another release of schedlab. To resume it with this one, {self._resume_advice}"
            )
        if not state.staging:
            raise ClusterUnavailable(f"{lab} is still being staged. If that was interrupted, {self._resume_advice}")
        return state.staging
