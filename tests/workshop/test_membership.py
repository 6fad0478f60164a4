"""What a learner is told, and what the board keeps, when things go wrong. No lab runs in these tests."""

import json
import os
import signal
from dataclasses import replace

import pytest

from clusters.tests.sim.rig import eventually, processes_in
from schedlab import SchedlabError
from schedlab.home import Home
from schedlab.session.progress import updating
from schedlab.workshop import connection
from schedlab.workshop.connection import Undelivered
from schedlab.workshop.membership import membership_of, update
from schedlab.workshop.reporting import join, leave, report_before_quitting, set_hand

from ..running import schedlab
from .boards import RunningBoard


def passed(home, lab):
    with updating(home, lab) as entry:
        entry.passed, entry.best_score = True, 100


def record(board):
    return {(row["name"], row["lab"], row["passed"]) for row in board.sheet()}


def test_a_hand_is_said_to_be_up_only_when_the_board_has_it(own_home, board, monkeypatch):
    join(own_home, board.link, "Sam")
    assert "hand is up" in set_hand(own_home, is_up=True) and board.has_a_hand_up()
    assert "hand is down" in set_hand(own_home, is_up=False) and not board.has_a_hand_up()

    os.kill(board.process.pid, signal.SIGSTOP)
    with monkeypatch.context() as impatient, pytest.raises(Undelivered, match=r"not confirmed your hand.*not answer"):
        impatient.setattr(connection, "_ANSWER_SECONDS", 0.2)
        set_hand(own_home, is_up=True)
    board.kill()
    board.start()
    eventually(lambda: board.has_a_hand_up() and not processes_in(own_home.folder))

    board.change(1, "remove")
    said = schedlab("hand", expect=2).stderr
    assert "does not show your hand" in said and "removed you" in said
    assert not membership_of(own_home).hand and not board.sheet()
    join(own_home, board.link, "")
    assert "hand is up" in set_hand(own_home, is_up=True)

    board.start_a_new_room()
    said = schedlab("hand", expect=2).stderr
    assert "does not show your hand" in said and "another room" in said
    assert "as Sam" in join(own_home, board.link, "") and not board.has_a_hand_up()


@pytest.mark.parametrize(("words", "said"), [("hand", "wave to the instructor"), ("hand --down", "may still show")])
def test_a_hand_that_no_board_confirms_exits_with_2(own_home, board, words, said):
    join(own_home, board.link, "Sam")
    board.kill()
    done = schedlab(*words.split(), expect=2)
    assert said in done.stderr and not done.stdout


def test_leaving_lowers_the_hand_even_if_the_board_is_down_and_sends_nothing_later(own_home, board):
    join(own_home, board.link, "Sam")
    set_hand(own_home, is_up=True)
    assert "hand is down" in leave(own_home)
    assert not board.has_a_hand_up() and "Has left" in board.page() and not membership_of(own_home)

    assert "as Sam" in join(own_home, board.link, "") and "Has left" not in board.page()
    set_hand(own_home, is_up=True)
    board.kill()
    passed(own_home, "before-leaving")
    assert "may still show your hand" in leave(own_home)
    passed(own_home, "after-leaving")
    board.start()
    eventually(lambda: not board.has_a_hand_up() and not processes_in(own_home.folder))
    assert record(board) == {("Sam", "before-leaving", "True")}


def test_a_pass_made_while_the_board_is_down_arrives_after_quitting(own_home, board):
    join(own_home, board.link, "Sam")
    board.kill()
    assert not report_before_quitting(own_home)
    passed(own_home, "first")
    assert "has not confirmed your latest results" in schedlab("stop").stdout
    board.start()
    eventually(lambda: record(board) == {("Sam", "first", "True")} and not processes_in(own_home.folder))

    board.kill()
    passed(own_home, "second")
    assert board.link in report_before_quitting(own_home)
    eventually(lambda: processes_in(own_home.folder))
    update(own_home, lambda saved: replace(saved, retry_until=0))
    eventually(lambda: not processes_in(own_home.folder))
    board.start()
    assert not report_before_quitting(own_home)
    assert ("Sam", "second", "True") in record(board)


def test_a_damaged_membership_is_reported_and_does_not_keep_a_cluster_up(own_home):
    own_home.create()
    content = {"format": 2, "link": "http://127.0.0.1:1/join/x", "name": "Sam", "secret": "s", "retry_until": "soon"}
    (own_home.folder / "board.json").write_text(json.dumps(content))
    assert "damaged" in schedlab("stop").stdout


def test_another_computer_takes_over_the_record_once_the_instructor_allows_it(own_home, tmp_path, board):
    old, new, stranger = own_home, Home(tmp_path / "new"), Home(tmp_path / "stranger")
    old.create()
    passed(old, "on-the-old")
    join(old, board.link, "Sam")
    with pytest.raises(SchedlabError, match="allow a move"):
        join(new, board.link, "Sam")
    join(new, board.link, "Sam 2")
    board.change(1, "allow-move")
    join(new, board.link, "Sam")
    passed(new, "on-the-new")
    board.kill()
    board.start()
    set_hand(new, is_up=True)
    whole = {("Sam", "on-the-old", "True"), ("Sam", "on-the-new", "True")}
    assert record(board) == whole
    with pytest.raises(SchedlabError, match="allow a move"):
        join(stranger, board.link, "Sam")

    # The old computer does not take the record back by merely reporting.
    board.change(1, "allow-move")
    with pytest.raises(Undelivered, match="another computer has that name"):
        set_hand(old, is_up=False)
    assert board.has_a_hand_up()

    board.change(1, "remove")
    join(new, board.link, "")
    assert record(board) == whole


def test_a_removed_learner_is_restored_whole_or_erased(own_home, board):
    own_home.create()
    passed(own_home, "first")
    join(own_home, board.link, "Sam")
    board.change(1, "erase")
    board.change(1, "remove")
    assert not board.sheet()
    board.join("sam")
    assert board.change(1, "restore").status == 409
    for number, verb in ((2, "remove"), (2, "erase"), (2, "restore"), (1, "restore"), (1, "restore")):
        assert board.change(number, verb).status == 200
    assert record(board) == {("Sam", "first", "True")} and "Removed" not in board.page()
    assert "hand is up" in set_hand(own_home, is_up=True)


def test_on_a_hub_the_name_is_the_login_name(own_home, board, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_USER", "sam")
    monkeypatch.setenv("SCHEDLAB_BOARD", board.personal_link("sam"))
    set_hand(own_home, is_up=True)
    assert "does not change it" in join(own_home, board.link, "Batman")
    assert [row["name"] for row in board.sheet()] == ["sam"]
    leave(own_home)
    assert not membership_of(own_home)
    # The join page's command, whose address need not be the one that the hub uses.
    assert "as sam" in join(own_home, board.link.replace("127.0.0.1", "localhost"), "")
    assert "hand is up" in set_hand(own_home, is_up=True)

    monkeypatch.delenv("JUPYTERHUB_USER")
    monkeypatch.delenv("SCHEDLAB_BOARD")
    with pytest.raises(SchedlabError, match="login name, sam"):
        join(own_home, board.link, "Batman")
    assert [row["name"] for row in board.sheet()] == ["sam"]


def test_joining_another_board_lowers_the_hand_on_the_first(own_home, tmp_path, board):
    join(own_home, board.link, "Sam")
    set_hand(own_home, is_up=True)
    second = RunningBoard(tmp_path / "second.sqlite")
    try:
        assert "as Sam" in join(own_home, f"python3 run.py join {second.link}", "")
        assert not board.has_a_hand_up() and not second.has_a_hand_up()
    finally:
        second.kill()
