"""The settings of a shared server, as people type them. A wrong one never stops a lab."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from traitlets.config import Config

from schedlab import SchedlabError
from schedlab.panel.lab_page import LabPage
from schedlab.session_factory import latest_session
from schedlab.workshop.links import personal_link, plain_link
from schedlab.workshop.reporting import set_hand

from ..running import schedlab

HUB_CONFIGURATION = Path(__file__).parents[2] / "docs/hub/jupyterhub_config.py"
LINK = "http://board.test:8765/join/abc234"
AS_TYPED = [
    LINK,
    f"{LINK}/",
    f"{LINK}//",
    f" {LINK}/ \r\n",
    f"{LINK}.",
    f"{LINK}?from=chat#top",
    f"'{LINK}'",
    f'"{LINK}/"',
    f"\u201c{LINK}\u201d",
    f"<{LINK}>",
    f"(`{LINK}`),",
    LINK.upper(),
    LINK.removeprefix("http://"),
    LINK.replace("/join", "//join"),
    f"SCHEDLAB_BOARD={LINK}",
    f"python3 run.py join {LINK} --name 'Sam'",
    f"Learners join with:               schedlab join {LINK}",
]
WRONG = [
    "JOIN_LINK",
    "abc234",
    "http://board.test:8765",
    "http://board.test:8765/join/",
    "http://board.test:8765/view/the-instructors-token",
    "http://board.test:8765/room/",
    "ftp://board.test/join/abc234",
    f"{LINK}/more",
]


@pytest.fixture
def link_from_hub(tmp_path, monkeypatch):
    """What the manual's configuration gives the learner sam."""
    monkeypatch.setattr(sys, "prefix", str(tmp_path))

    def configure(typed):
        monkeypatch.setenv("SCHEDLAB_BOARD", typed)
        config = runpy.run_path(HUB_CONFIGURATION, {"get_config": Config})["c"]
        return config.Spawner.environment["SCHEDLAB_BOARD"](SimpleNamespace(user=SimpleNamespace(name="sam")))

    return configure


@pytest.mark.parametrize("typed", AS_TYPED)
def test_a_link_is_taken_however_it_is_pasted(typed, link_from_hub):
    assert plain_link(typed) == LINK
    assert link_from_hub(typed) == personal_link(LINK, "sam") and "abc234" not in link_from_hub(typed)


@pytest.mark.parametrize("link", ["https://board.test/Some/Path/join/abc234", "http://[::1]:8765/join/abc234"])
def test_a_links_scheme_path_and_brackets_are_kept(link):
    assert plain_link(f"{link}/") == link


@pytest.mark.parametrize("typed", WRONG)
def test_a_hub_warns_of_what_is_no_join_link_and_gives_it_to_nobody(typed, link_from_hub, capsys):
    with pytest.raises(SchedlabError, match="not a join link"):
        plain_link(typed)
    assert link_from_hub(typed) == "" and "SCHEDLAB_BOARD is wrong" in capsys.readouterr().err


def test_a_board_takes_the_link_that_a_hub_makes(own_home, board, link_from_hub, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_BOARD", link_from_hub(f"{board.link}/"))
    monkeypatch.setenv("JUPYTERHUB_USER", "sam")
    set_hand(own_home, is_up=True)
    assert [(row["name"], row["hand_up"]) for row in board.sheet()] == [("sam", "True")]


@pytest.mark.slow
def test_a_lab_and_its_panel_work_with_every_setting_wrong(home, tmp_path, monkeypatch):
    wrong = {"BOARD": f"{LINK}/more", "IDLE_MINUTES": "30m", "START_QUEUE": str(tmp_path / "not-there")}
    for name, value in wrong.items():
        monkeypatch.setenv(f"SCHEDLAB_{name}", value)
    started = schedlab("start", "selector-mismatch")
    assert "SCHEDLAB_BOARD is ignored" in " ".join(started.stdout.split())
    assert "'30m'" in started.stderr and "not-there, which cannot be read" in started.stderr
    assert "0 of 100" in LabPage(latest_session(home), None).draw().top
    assert "SCHEDLAB_BOARD is ignored" in schedlab("hand", expect=2).stderr

    monkeypatch.delenv("SCHEDLAB_BOARD")
    (damaged := home.folder / "board.json").write_text("{")
    try:
        assert "is damaged" in " ".join(schedlab("start", "selector-mismatch").stdout.split())
    finally:
        damaged.unlink()
