"""Downloads in advance everything that the labs need."""

from pathlib import Path

from schedlab_clusters.backends import DEFAULT, backend_named
from schedlab_clusters.controlplane import conda, programs
from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..jupyter.workspace import fill_workspace
from ..lab_shell import aws_cli
from ..progress_messages import say
from ..scenario.catalog import lab_folders, labs_folder, list_labs
from ..scenario.loading import load_scenario
from ..session.spec import chosen_cluster
from .shared import get_programs


def download_everything(home: Home, cluster: str | None, workspace: Path | None) -> str:
    backend = backend_named(chosen_cluster(cluster))
    if notice := programs.notice_about(get_programs()):
        say(notice)
    if backend.pulls_images:
        scenarios = [load_scenario(entry.folder) for entry in list_labs() if not entry.simulator_only]
        backend.open(home.folder).fetch([scenario.needs(say) for scenario in scenarios])
    if workspace:
        fill_workspace(workspace.expanduser(), labs_folder(), lab_folders())
    try:
        aws_cli.ensure()
    except PermissionError as error:
        problem = f"The aws command is missing. The owner of {conda.cache_folder()} must run: schedlab prepare"
        if not workspace:
            raise SchedlabError(problem) from error
        # A hub fills each learner's workspace with a cache that is not theirs, and starts no server if this fails.
        return problem
    places = " and on ".join(dict.fromkeys([DEFAULT.title, backend.title]))
    return f"The labs now run with no network, on {places}."
