"""A learner keeps their name when the board or their computer changes, and nobody else gets it."""

import json

import pytest
import urllib3

from schedlab import SchedlabError
from schedlab.home import Home
from schedlab.workshop import connection
from schedlab.workshop.connection import Undelivered, Unreachable
from schedlab.workshop.membership import membership_of
from schedlab.workshop.reporting import join, leave, set_hand

from .boards import RunningBoard


def hands(board):
    return {row["name"]: row["hand_up"] == "True" for row in board.sheet()}


def test_a_board_at_another_address_knows_each_computer_and_no_other(own_home, tmp_path, board):
    sam, ann, stranger = own_home, Home(tmp_path / "ann"), Home(tmp_path / "stranger")
    for home, name in ((sam, "Sam"), (ann, "Ann"), (stranger, "Stranger")):
        join(home, board.link, name)
    set_hand(sam, is_up=True)
    board.change(2, "remove")
    board.move_to_another_port()

    with pytest.raises(SchedlabError, match="Someone has joined as Sam"):
        join(stranger, board.link, "Sam")
    for link in (board.link, board.link.replace("127.0.0.1", "localhost"), board.link):
        said = join(sam, link, "")
        assert "as Sam" in said and "former board" not in said
    join(ann, board.link, "")
    join(stranger, board.link, "Renamed")
    assert hands(board) == {"Sam": True, "Ann": False, "Renamed": False} and "Removed" not in board.page()


def test_a_visit_to_another_room_costs_nobody_their_name(own_home, tmp_path, board):
    with RunningBoard(tmp_path / "other.sqlite") as other:
        for link in (board.link, other.link, board.link, other.link):
            assert "as Sam" in join(own_home, link, "Sam")


def test_a_join_whose_answer_is_lost_can_be_repeated(own_home, board, monkeypatch):
    post = connection._post

    def lose_the_answer(*arguments):
        post(*arguments)
        raise Unreachable("No answer.")

    for link in (board.link, board.link.replace("127.0.0.1", "localhost")):
        with monkeypatch.context() as lossy, pytest.raises(SchedlabError, match="No answer"):
            lossy.setattr(connection, "_post", lose_the_answer)
            join(own_home, link, "Sam")
        assert "as Sam" in join(own_home, link, "Sam")


def test_another_address_learns_nothing_that_gives_it_the_name(own_home, board, wire):
    """The wire stands for a classmate, who has the room's code and passes everything on."""
    join(own_home, board.link, "Sam")
    secret = membership_of(own_home).secret
    with pytest.raises(SchedlabError, match="HTTP 409"):
        join(own_home, wire.link, "Sam")
    [body] = wire.bodies
    sent = json.loads(body)
    assert sent["proofs"] and secret.encode() not in body
    for joining in (sent, sent | {"secret": "s" * 40}):
        assert urllib3.request("POST", board.link, json=joining).status == 409
        assert board.post(joining["secret"], json={}).status == 401
    assert "hand is up" in set_hand(own_home, is_up=True)


@pytest.fixture
def two_laptops(own_home, tmp_path, board):
    """Sam has joined on the first, and the instructor has allowed a move."""
    join(own_home, board.link, "Sam")
    board.change(1, "allow-move")
    return own_home, Home(tmp_path / "new")


def test_after_a_move_and_a_removal_the_old_laptop_does_not_take_the_name(two_laptops, board):
    old, new = two_laptops
    join(new, board.link, "Sam")
    board.change(1, "remove")
    with pytest.raises(Undelivered, match="another computer has that name"):
        set_hand(old, is_up=True)
    board.move_to_another_port()
    with pytest.raises(SchedlabError, match="allow a move"):
        join(old, board.link, "")
    assert not board.sheet() and board.change(1, "restore").status == 200

    board.change(1, "allow-move")
    join(old, board.link, "")
    assert "hand is up" in set_hand(old, is_up=True) and hands(board) == {"Sam": True}


def test_after_an_erasure_only_the_new_laptop_joins_by_itself(two_laptops, board):
    old, new = two_laptops
    join(new, board.link, "Sam")
    for verb in ("remove", "erase"):
        board.change(1, verb)
    with pytest.raises(Undelivered):
        set_hand(old, is_up=False)
    assert "hand is up" in set_hand(new, is_up=True)


def test_a_removal_in_the_middle_of_a_move_does_not_split_the_record(two_laptops, board):
    board.change(1, "remove")
    join(two_laptops[1], board.link, "Sam")
    assert "learner-1" in board.page() and "Removed" not in board.page()


@pytest.fixture
def set_up_hub(board, monkeypatch):
    """As when the hub is started with the board's present link."""
    monkeypatch.setenv("JUPYTERHUB_USER", "sam")
    return lambda: monkeypatch.setenv("SCHEDLAB_BOARD", board.personal_link("sam"))


@pytest.mark.parametrize("change", ["start_a_new_room", "move_to_another_port"])
def test_on_a_hub_the_advice_leads_to_the_new_link(own_home, board, set_up_hub, change):
    set_up_hub()
    set_hand(own_home, is_up=False)
    getattr(board, change)()
    with pytest.raises(Undelivered, match="schedlab join LINK"):
        set_hand(own_home, is_up=True)
    assert "as sam" in join(own_home, board.link, "Batman")
    set_hand(own_home, is_up=True)
    assert hands(board) == {"sam": True}

    set_up_hub()
    set_hand(own_home, is_up=False)
    assert hands(board) == {"sam": False}


def test_a_hub_that_is_given_the_new_address_keeps_the_name_and_a_learner_who_left_stays_away(
    own_home, board, set_up_hub
):
    for _ in range(2):
        set_up_hub()
        set_hand(own_home, is_up=True)
        assert hands(board) == {"sam": True}
        board.move_to_another_port()
    leave(own_home)
    set_up_hub()
    assert not membership_of(own_home)


def test_on_a_hub_nobody_is_told_to_choose_another_name(own_home, board, set_up_hub):
    set_up_hub()
    board.join("sam")
    with pytest.raises(SchedlabError, match="tell the instructor") as refusal:
        join(own_home, board.link, "")
    assert "--name" not in str(refusal.value)
