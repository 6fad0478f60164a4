"""Version 2 of the AWS CLI, from conda-forge. It has a Python of its own, and few labs need it."""

import logging
from pathlib import Path

from schedlab_clusters.controlplane import conda
from schedlab_clusters.errors import SchedlabError

from ..progress_messages import download_bar, say


def python() -> Path:
    """The `aws` script beside it names the folder in which it was installed, which has since been renamed."""
    return conda.cache_folder() / "awscli-2/bin/python"


def ensure() -> Path:
    if not python().exists():
        with conda.installing(), download_bar("the aws command") as bar:
            if not python().exists():
                conda.install(python().parents[1], ["awscli>=2.15,<3"], "the aws command", bar)
    return python()


def fetch_if_possible() -> None:
    """Without it, a lab can still be solved with boto3."""
    try:
        ensure()
    except (SchedlabError, OSError) as error:
        logging.getLogger(__name__).warning("%s", error)
        say("The aws command is not installed. To see why, and to try again: schedlab prepare")
