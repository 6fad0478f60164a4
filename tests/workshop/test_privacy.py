"""Nothing of a user's own cluster reaches a board. Each name that ends in "own-name" is the user's own."""

import json
import re
import shutil
import time
from dataclasses import replace

import pytest

from clusters.tests.model.scheduling.builders import node
from clusters.tests.sim.rig import eventually, processes_in
from schedlab.authoring.from_dump.making import draft_from
from schedlab.scenario.archive import Archive
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import LabSpec
from schedlab.twin.source import from_files
from schedlab.workshop.membership import update
from schedlab.workshop.privacy import is_private
from schedlab.workshop.reporting import join

from ..running import named, schedlab
from ..twin.clusters import replica, saved
from .boards import RunningBoard


@pytest.fixture
def dump(tmp_path):
    nodes = [node(f"rack{number}-own-name", {"pool-own-name": "tills-own-name"}) for number in (1, 2)]
    placed = replica("cart-own-name", 0, "rack1-own-name", "shop-own-name", cpu="1")
    waiting = replica("till-own-name", 0, None, "shop-own-name", cpu="5")
    return saved(tmp_path, [*nodes, placed, waiting])


def lab_from(dump, name, *, keep_names):
    """As `schedlab new --from` writes it, without the minutes in which that tries answers."""
    draft_from(from_files([str(dump)]), None, None, keep_names=keep_names)[0].write(dump.parent / name)
    return dump.parent / name


def test_nothing_of_a_twin_is_sent_while_it_runs_or_afterwards(own_home, board, wire, dump):
    schedlab("join", wire.link, "--name=Sam")
    assert "gets nothing of this cluster" in " ".join(schedlab("playground", "--from", dump).stdout.split())
    schedlab("explain", "deployment/till-own-name")
    schedlab("hand")
    # While a hand is up, the agent reports every few seconds.
    wire.wait_for_status(lambda status: not status["keeps_work"])
    assert board.has_a_hand_up()

    [controllers] = named("kube-controller-manager", own_home)
    schedlab("start", "selector-mismatch")
    # They could still write an event about the twin, at a moment that no test can choose.
    assert controllers not in named("kube-controller-manager", own_home)
    wire.wait_for_status(lambda status: status["picture"])
    assert "node-02" in board.page("learner/1")
    schedlab("leave")
    assert not wire.leaked()


def test_nothing_of_a_lab_that_keeps_real_names_is_sent_even_once_it_is_deleted(own_home, board, wire, dump):
    lab = lab_from(dump, "outage-own-name", keep_names=True)
    schedlab("start", lab)
    schedlab("hint")
    schedlab("join", wire.link, "--name=Sam")
    schedlab("hand")
    wire.wait_for_status(lambda status: not status["keeps_work"])

    schedlab("start", lab_from(dump, "renamed", keep_names=False))
    shutil.rmtree(lab)
    wire.wait_for_status(lambda status: status["picture"])
    board.kill()
    schedlab("hand", expect=2)
    schedlab("stop")
    assert "tries to tell it" in schedlab("leave").stdout
    board.start()
    eventually(lambda: "Has left" in board.page() and not processes_in(own_home.folder))
    assert [row["lab"] for row in board.sheet()] == ["renamed"]
    assert not wire.leaked()


@pytest.mark.parametrize("sender", ["agent", "join"])
def test_a_stored_farewell_is_sent_without_such_a_lab(own_home, board, wire, dump, sender):
    join(own_home, wire.link, "Sam")
    Archive(own_home.revisions).keep(load_scenario(lab_from(dump, "outage-own-name", keep_names=True)))
    outcome = {"passed": True, "best_score": 100, "hints": 0, "saw_solution": False}
    farewell = json.dumps({"labs": {"outage-own-name": outcome, "roll-back": outcome}, "has_left": True})
    update(own_home, lambda old: replace(old, has_left=True, farewell=farewell, retry_until=int(time.time()) + 600))
    if sender == "agent":
        schedlab("agent")
    else:
        with RunningBoard(dump.parent / "second.sqlite") as second:
            schedlab("join", second.link)
    assert [row["lab"] for row in board.sheet() if row["name"] == "Sam"] == ["roll-back"]
    assert not wire.leaked()


def test_a_lab_is_private_unless_it_shows_that_its_names_were_replaced(own_home, dump):
    def judged(folder):
        return is_private(own_home, LabSpec(folder.name, folder=str(folder)))

    # Some installers name real nodes as schedlab names made-up ones.
    dump.write_text(re.sub(r"rack(\d)-own-name", r"node-\1", dump.read_text()))
    assert judged(lab_from(dump, "kept", keep_names=True))
    renamed = lab_from(dump, "renamed", keep_names=False)
    assert not judged(renamed)
    with (renamed / "scenario.yaml").open("a") as file:
        file.write("damaged: [")
    assert judged(renamed) and "cannot be read" in own_home.log.read_text()
