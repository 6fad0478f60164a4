"""Which labs hold names from a user's own cluster. A board is told nothing of those, not even that they exist."""

import logging
import re
from functools import cache
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import items

from ..home import Home
from ..scenario.folder import SCENARIO_FILE
from ..scenario.loading import Scenario, load_scenario
from ..session.spec import LabSpec, Spec, TwinSpec

SHARED = (
    "your name, scores, hints used, failing checks and raised hand, and the panel's picture of your cluster "
    "(nodes, labels, pods and recent events). It gets no credentials, commands, notebooks or files, and nothing of a "
    "twin or of a lab that keeps a real cluster's names"
)
# Loading every lab that was ever started would delay a raised hand, so only those with one of these words are loaded.
# An assignment's lab is encoded, so its words tell nothing.
_MAY_BE_A_COPY = re.compile(rb"\b(imported|load|assignment)\b")
# What `schedlab new --from` puts in place of real names. No real cluster pulls from a .test domain.
_MADE_UP_NODE = re.compile(r"node-\d+")
_MADE_UP_IMAGE = re.compile(r"registry\.test/image-\d+:\d+")


def is_private(home: Home, spec: Spec) -> bool:
    if not isinstance(spec, LabSpec):
        return isinstance(spec, TwinSpec)
    return _holds_real_names(Path(spec.folder)) or was_private(home, spec.lab)


def was_private(home: Home, lab: str) -> bool:
    """Progress has only a lab's name. The home's copies of its revisions tell what it was, even if it is gone."""
    copies = home.revisions / lab.rpartition("/")[2]
    return any(_holds_real_names(file.parent) for file in copies.glob(f"[!.]*/*/{SCENARIO_FILE}"))


def _holds_real_names(folder: Path) -> bool:
    try:
        return _judged(folder, (folder / SCENARIO_FILE).read_bytes())
    except (SchedlabError, OSError) as error:
        _warn_once(f"{folder} cannot be read, so no board is told of it: {error}")
        return True


@cache
def _warn_once(text: str) -> None:
    """The agent asks every second."""
    logging.getLogger(__name__).warning("%s", text)


@cache
def _judged(folder: Path, scenario_text: bytes) -> bool:
    if not _MAY_BE_A_COPY.search(scenario_text):
        return False
    scenario = load_scenario(folder)
    is_a_copy = scenario.layout.style == "imported" or any(step.is_loaded for step in scenario.stage)
    return is_a_copy and not _was_renamed(scenario)


def _was_renamed(scenario: Scenario) -> bool:
    """A lab does not record `--keep-names`, so its names must show that they were replaced."""
    objects = [obj for step in scenario.stage if step.is_loaded for obj in step.objects]
    containers = [
        container
        for obj in objects
        for container in items(obj, "spec", "containers") + items(obj, "spec", "template", "spec", "containers")
    ]
    return (
        bool(containers)
        and all(_MADE_UP_IMAGE.fullmatch(container.get("image", "")) for container in containers)
        and all(_MADE_UP_NODE.fullmatch(node.name) for node in scenario.layout.nodes)
    )
