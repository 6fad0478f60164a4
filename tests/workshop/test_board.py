import hashlib
import hmac
import os
import signal
import sqlite3
from contextlib import closing

import psutil
import pytest
import urllib3

from clusters.tests.sim.rig import eventually, processes_in
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.workshop.board.messages import MOST_BYTES
from schedlab.workshop.board.rates import RateLimiter

from ..running import FIX, in_lab_shell, picture, schedlab
from .boards import status

MARKUP = "<img src=x onerror=document.title=1>"


def test_each_token_opens_only_its_own_door(board):
    assert {c.laddr.ip for c in psutil.Process(board.process.pid).net_connections()} == {"127.0.0.1"}
    join_token, view_token = board.link.rpartition("/")[2], board.view.rpartition("/")[2]
    _, ann = board.join("Ann Lee")
    for token in (join_token, ann):
        for method, path in (("GET", ""), ("GET", "board.csv"), ("GET", "learner/1"), ("POST", "learner/1/remove")):
            assert board.ask(method, path, token).status == 403
        assert "Set-Cookie" not in urllib3.request("GET", f"{board.url}/view/{token}", redirect=False).headers
    for token in (join_token, view_token, ""):
        assert board.post(token, json=status()).status == 401
    assert board.join("Bob", f"{board.url}/join/{view_token}")[0].status == 403
    assert [board.join(name)[0].status for name in (" ann  LEE", "\uff21nn Lee", "An\u200dn Lee")] == [409] * 3

    personal = f"{board.url}/join/{hmac.new(join_token.encode(), b'bob', hashlib.sha256).hexdigest()}"
    assert board.join("cy", personal)[0].status == 403
    _, bob = board.join("bob", personal)
    assert board.post(bob, json=status(name="Ann Lee", number=1)).status == 204
    assert [(row["name"], row["lab"]) for row in board.sheet()] == [("Ann Lee", ""), ("bob", "selector-mismatch")]


def test_limits_and_bad_messages_lose_nothing(board):
    _, ann = board.join("=Ann")
    board.post(ann, json=status(hints=2))
    assert board.post(ann, body=b" " * (MOST_BYTES + 1)).status == 413
    for body in (b"[" * 100_000, b"\xff", b'{"labs": {"x": {"hints": -1}}}', b'{"format": 2}', b'{"picture": {}}'):
        assert board.post(ann, body=body).status == 400
    assert [board.join(name)[0].status for name in ("", "x" * 61, "a\x1b[2Jb", "\u202eann")] == [400] * 4
    eventually(lambda: 429 in {board.post(ann, body=b"?").status for _ in range(20)})
    assert board.post(board.join("Bob")[1], json=status()).status == 204
    assert [(row["name"], row["hints"]) for row in board.sheet()] == [("'=Ann", "2"), ("Bob", "0")]


def test_an_allowance_comes_back_with_time_up_to_its_burst():
    now = [0.0]
    allowance = RateLimiter(per_second=2, at_once=3, clock=lambda: now[0])
    for now[0], allowed in ((0, 3), (1, 2), (100, 3)):
        assert sum(allowance.spend("ann") for _ in range(10)) == allowed


def test_data_of_another_kind_is_refused_and_kept(board, tmp_path):
    board.kill()
    with closing(sqlite3.connect(tmp_path / "board.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 2")
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as other:
        other.execute("CREATE TABLE grades (score)")
    (tmp_path / "notes.txt").write_text("Monday: taints\n" * 50)
    for name, said in (("board.sqlite", "newer schedlab"), ("gradebook.db", "another program"), ("notes.txt", "not a")):
        before = (tmp_path / name).read_bytes()
        assert said in schedlab("board", "--port=0", "--data", tmp_path / name, expect=2).stderr
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.slow
def test_a_learner_is_followed_and_a_board_that_hangs_or_dies_catches_up(own_home, board):
    assert "not a join link" in schedlab("join", "hello there", expect=2).stderr
    assert "letter by letter" in schedlab("join", f"{board.link}x", expect=2).stderr
    assert (
        "no credentials"
        in schedlab("join", board.link.removeprefix("http://").upper().replace("JOIN", "join"), "--name", "Zoë").stdout
    )
    assert "board at" in schedlab("start", "selector-mismatch").stdout
    eventually(lambda: [row["stuck_on"] for row in board.sheet()] == ["serving"])
    schedlab("hand")
    eventually(lambda: "lower-hand" in board.page())
    assert "node-02" in board.page("learner/1")

    os.kill(board.process.pid, signal.SIGSTOP)
    schedlab("hint")
    in_lab_shell(FIX)
    links = board.link, board.view
    board.kill()
    board.start()
    assert (board.link, board.view) == links and "lower-hand" in board.page()
    eventually(lambda: [(r["name"], r["passed"], r["hints"]) for r in board.sheet()] == [("Zoë", "True", "1")])

    stored = b"".join(path.read_bytes() for path in own_home.folder.parent.glob("board.sqlite*"))
    token = in_lab_shell("kubectl config view --raw -o jsonpath='{.users[0].user.token}'").stdout
    assert len(token) > 20 and token.encode() not in stored
    schedlab("leave")
    assert "not joined" in schedlab("hand", expect=2).stderr
    schedlab("stop")
    eventually(lambda: not processes_in(own_home.folder))


@pytest.mark.browser
def test_the_board_on_a_projector(own_home, board, page):
    from playwright.sync_api import expect

    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto(board.view)
    assert page.url == f"{board.url}/room/"
    labs = ["selector-mismatch", "missing-toleration", "single-node-replicas", "asg-limit"]
    for number in range(27):
        at = number % 4 if number % 3 else 1
        missed = [goal.id for goal in load_scenario(find_lab(labs[at])).goals][bool(number % 5) :]
        told = status(labs[at], missed=missed, seconds=number * 15, hints=number % 3, passed=labs[:at])
        board.post(board.join(f"seat-{number + 1:02}")[1], json=told | {"hand": "a" * (number == 11)})
    board.post(board.join(MARKUP)[1], json=status(missed=[MARKUP]))
    schedlab("join", board.link, "--name", "Zoë")
    schedlab("start", "selector-mismatch")

    rows = page.locator("tbody tr")
    expect(rows.filter(has_text="Zoë")).to_contain_text("All 3 replicas of payments-api are ready")
    expect(rows.first).to_contain_text("seat-12")
    expect(page.locator("#most-missed")).to_contain_text("14 miss this in missing-toleration: A replacement pod")
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    assert page.locator("img").count() == 0
    expect(rows.last).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name=MARKUP).click()
    page.get_by_role("button", name="Remove from the board").click()
    expect(rows).to_have_count(28)
    picture(page, "board")
    page.get_by_role("button", name="Lower").click()
    expect(page.locator(".calling")).to_have_count(0)

    page.get_by_role("link", name="Zoë").click()
    expect(page.locator(".sl-lane .sl-pod")).to_have_count(3)
    in_lab_shell(FIX)
    expect(page.locator("[data-node] .sl-pod-ready")).to_have_count(3)
    picture(page, "board-map")
    page.get_by_role("link", name="Back to the room").click()
    page.get_by_role("link", name="Hide names").click()
    expect(rows.filter(has_text="Learner ")).to_have_count(28)
    assert "Zoë" not in page.content() and "seat-" not in page.content()
    board.kill()
    expect(page.locator("#lost")).to_be_visible()
    board.start()
    expect(page.locator("#lost")).to_be_hidden()
    schedlab("stop")


def test_a_port_that_is_taken_is_named_with_the_way_out(board, tmp_path):
    port = board.url.rpartition(":")[2]
    message = schedlab("board", "--port", port, "--data", tmp_path / "second.sqlite", expect=2).stderr
    assert port in message and "--port" in message
