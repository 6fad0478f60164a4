"""A playground that is a twin."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..scenario.loading import Scenario
from ..session.session import Session
from . import store
from .differences import account_of
from .importing import import_cluster
from .namespace_scope import cut_down, require_small
from .source import from_context, from_files


class TwinSession(Session):
    def _staged_as(self, revision: str) -> Scenario:
        return self._scenario or store.stored(self.home, self.spec.lab).scenario(self.spec.lab)

    def start(self, notebook_folder: Path | None = None) -> str:
        earlier = self._staged
        notice = super().start(notebook_folder)
        self._forget_unused_twins()
        if (staged := self._staged) and staged is not earlier:
            self.differences = account_of(store.stored(self.home, self.spec.lab), staged.baseline, staged.refusals)
        return notice

    def _forget_unused_twins(self) -> None:
        """What came from the user's cluster is kept only for as long as their work needs it."""
        for name in set(store.names(self.home)) - {self.spec.lab}:
            other = TwinSession(self.home, replace(self.spec, lab=name))
            try:
                journal = other.work_dir.saved_work()
            except SchedlabError as error:
                logging.getLogger(__name__).warning("%s is kept: %s", name, error)
                continue
            if not other.can_undo_reset and not (journal and any(step.by == "learner" for step in journal.steps)):
                store.forget(self.home, name)
                shutil.rmtree(other.work_dir.folder, ignore_errors=True)


def make_twin(home: Home, files: Sequence[str], context: str | None, namespaces: Sequence[str]) -> str:
    """Returns its name."""
    if files and context is not None:
        raise SchedlabError("Give a dump or a context, not both.")
    if len(files) == 1 and store.is_stored(home, files[0]) and not Path(files[0]).exists() and not namespaces:
        return files[0]
    source = from_context(context) if context is not None else from_files(files)
    if not namespaces:
        require_small(
            source.objects, "Name the namespaces that matter with -n, and it is cut down to what bears on them."
        )
    imported = import_cluster(source)
    if namespaces:
        imported = cut_down(imported, namespaces)
        require_small(imported.objects, "Name fewer or smaller namespaces.")
    return store.store(home, store.Twin.of(imported))
