"""Stops a home's cluster, but not before its work is saved."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from schedlab_clusters.backends import every_cluster
from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.commands import Closing, Journaling, Saving

from ..home import Home
from ..lab_shell import files
from ..progress_messages import say
from .state import session_lock


def has_cluster(home: Home) -> bool:
    """Whether one is running, on any back end."""
    return any(cluster.is_running() for cluster in every_cluster(home.folder))


def stop(home: Home, *, force: bool = False) -> bool:
    """Returns whether a cluster was running. It reads no state file, so a damaged one cannot keep a cluster up."""
    with session_lock(home):
        clusters = every_cluster(home.folder)
        was_running = has_cluster(home)
        for cluster in clusters:
            with closed(home, cluster, force=force):
                cluster.stop()
        home.idle_marker.unlink(missing_ok=True)
        files.disconnect(home)
    return was_running


def report_saving(saving: Saving) -> None:
    """Raises if the journal could be written nowhere."""
    if not saving.is_saved:
        raise SchedlabError("\n".join(saving.failures))
    for line in filter(None, [*saving.failures, saving.warning]):
        say(line)


@contextmanager
def closed(home: Home, cluster: Cluster, *, force: bool = False) -> Iterator[bool]:
    """Whatever replaces what the cluster holds goes in this block. Each write is saved before it, or else refused.

    Yields whether the cluster is up and answers.
    """
    try:
        yield require_saved(home, cluster, force=force, closes=True)
    except BaseException:
        _reopen(cluster)
        raise


def _reopen(cluster: Cluster) -> None:
    try:
        if cluster.is_running():
            cluster.call(Closing.reopen)
    except SchedlabError as error:
        logging.getLogger(__name__).warning("The lab could not be opened again: %s", error)


def require_saved(home: Home, cluster: Cluster, *, force: bool = False, closes: bool = False) -> bool:
    """Returns whether the cluster is up and answers."""
    if not cluster.is_running():
        return False
    try:
        if cluster.is_outdated():
            saving = _last_saving(home)
        else:
            saving = cluster.call(Closing.close) if closes else cluster.call(Journaling.flush)
    except SchedlabError as error:
        if home.running_lab.exists():
            say(f"The cluster could not confirm that your last steps are saved. {error}")
        return False
    if not saving.is_saved and not force:
        advice = "The lab is left running, so nothing is lost yet. Fix that, and try again."
        raise SchedlabError("\n".join([*saving.failures, advice, "To stop and lose that work: schedlab stop --force"]))
    for failure in saving.failures:
        say(failure)
    return not cluster.is_outdated()


def _last_saving(home: Home) -> Saving:
    """A cluster of another release cannot be asked. But it saves by itself, and leaves a warning while it cannot."""
    lines = home.journal_warning.read_text(errors="replace").splitlines() if home.journal_warning.exists() else []
    failures = [line.removeprefix("schedlab: ") for line in lines if "cannot be saved" in line]
    return Saving(failures, is_saved=not failures, warning="")
