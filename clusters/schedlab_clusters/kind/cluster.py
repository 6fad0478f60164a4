"""A kind cluster, as the layers above see it."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ..cluster import Needs
from ..controlplane import programs
from ..controlplane.conda import Progress
from ..controlplane.config import log_of
from ..controlplane.scores import read_scores
from ..errors import SchedlabError
from ..kube.objects import Json
from ..layout import Layout
from ..supervisor.client import SupervisedCluster
from . import engine, images
from .shape import Shape, has_real_nodes, require_buildable

_CREATE_SECONDS = 900
_STEP = re.compile(r"• ([ -~]+?)\s*(?:[^ -~].*)?\.\.\.$", re.MULTILINE)


class KindCluster(SupervisedCluster):
    _PROGRAM = "schedlab_clusters.kind"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._sources: dict[str, str] = {}

    def examine(self) -> Iterator[tuple[bool, str]]:
        return engine.examine(self._folder.parent)

    def require_usable(self, layout: Layout) -> None:
        super().require_usable(layout)
        require_buildable(layout)
        images.replacements()
        if not self.is_running():
            engine.find_engine()

    def fetch(self, labs: Sequence[Needs]) -> None:
        shape = Shape.for_layout(None, self._folder, engine.find_engine()[0], programs.wanted_version())
        for needs in labs:
            images.pull(shape.engine, shape.image, needs.say)
            images.fetch(shape.engine, needs.images if has_real_nodes(needs.layout) else (), needs.say)

    def start(self, progress: Progress, needs: Needs | None = None) -> None:
        say, layout = (needs.say, needs.layout) if needs else (print, None)
        wanted = needs.images if needs and has_real_nodes(needs.layout) else ()
        with self._starting_or_stopping():
            shape = Shape.read(self._folder) if self.is_running() else None
            engine_name = shape.engine if shape else engine.find_engine()[0]
            self._sources = images.fetch(engine_name, wanted, say)
            if shape and (layout is None or shape.holds(layout)):
                return
            if notice := programs.notice_about(found := programs.ensure(progress)):
                say(notice)
            shape = Shape.for_layout(layout, self._folder, engine_name, programs.version_of(found))
            images.pull(engine_name, shape.image, say)
            engine.require_shared(engine_name, shape.image, self._folder)
            self._end_processes()
            say(f"Creating the kind cluster {shape.name} with {shape.engine}. Later labs reuse it.")
            try:
                self._clear_run_folder()
                shape.write(self._folder)
                self._launch(found)
                with self._showing_kind_progress(say):
                    self._wait_until_ready(_CREATE_SECONDS)
            except BaseException:
                self._end_processes()
                raise

    def _rebuild(self, layout: Layout) -> None:
        # Afterwards, since a machine that the last lab left switched off is on again only then.
        super()._rebuild(layout)
        shape = self._shape()
        if self._sources:
            with ThreadPoolExecutor() as pool:
                list(pool.map(partial(images.load, shape, sources=self._sources), shape.containers))

    def scores(self, pod: Json) -> dict[str, dict[str, int]]:
        from .containers import component_log

        return read_scores(component_log(self._shape(), "kube-scheduler").splitlines(), pod)

    def _shape(self) -> Shape:
        self._connect()
        shape = Shape.read(self._folder)
        assert shape
        return shape

    @contextmanager
    def _showing_kind_progress(self, say: Callable[[str], None]) -> Iterator[None]:
        log, is_over = log_of("kind", self._run), threading.Event()
        log.touch()

        def show() -> None:
            shown = 0
            while not is_over.wait(0.3):
                steps = _STEP.findall(log.read_text(errors="replace"))
                for step in steps[shown:]:
                    say(f"  {step}")
                shown = len(steps)

        thread = threading.Thread(target=show)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    def _end_processes(self) -> None:
        super()._end_processes()
        if shape := Shape.read(self._folder):
            try:
                engine.run(*shape.command("delete", self._run))
            except SchedlabError as error:
                raise SchedlabError(
                    f"The kind cluster {shape.name} could not be deleted: {error}\n"
                    f"Start {shape.engine} and run `schedlab stop`. If that cluster is gone, delete {self._folder}"
                ) from error
            Shape.forget(self._folder)
