"""Fetches all that the labs would fetch later."""

from pathlib import Path

from schedlab_clusters.cluster import open_cluster
from schedlab_clusters.controlplane import programs

from ..catalog import lab_folders, labs_folder, list_labs
from ..download import download_bar, say
from ..home import Home
from ..jupyter.workspace import fill_workspace
from ..plan import chosen_cluster
from ..scenario import load_scenario


def prepare(home: Home, cluster: str | None, workspace: Path | None) -> str:
    kind = chosen_cluster(cluster)
    with download_bar() as bar:
        programs.ensure(bar)
    if kind != "sim":
        scenarios = [load_scenario(entry.folder) for entry in list_labs() if not entry.simulator_only]
        open_cluster(kind, home.folder).fetch([scenario.needs(say) for scenario in scenarios])
    if workspace:
        fill_workspace(workspace.expanduser(), labs_folder(), lab_folders())
    return f"The labs now run with no network, on the simulator{'' if kind == 'sim' else ' and on kind'}."
