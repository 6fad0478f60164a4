import html
import json
import os
import re
import signal
import sqlite3
from contextlib import closing

import psutil
import pytest
import urllib3

from clusters.tests.sim.rig import eventually, processes_in
from schedlab.workshop.board.messages import FORMAT, MOST_BYTES, MOST_LABS
from schedlab.workshop.board.rates import RateLimiter
from schedlab.workshop.board.stored_statuses import converted_status
from schedlab.workshop.membership import Membership, membership_of
from schedlab.workshop.status import status_of

from ..released.stored import FIRST
from ..running import FIX, in_lab_shell, schedlab
from .boards import goal_titles, status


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

    personal = board.personal_link("bob")
    assert board.join("cy", personal)[0].status == 403
    _, bob = board.join("bob", personal)
    assert board.post(bob, json=status(name="Ann Lee", number=1)).status == 204
    assert [(row["name"], row["lab"]) for row in board.sheet()] == [("Ann Lee", ""), ("bob", "selector-mismatch")]


def test_limits_and_bad_messages_lose_nothing(board):
    _, ann = board.join("=Ann")
    board.post(ann, json=status(hints=2))
    assert board.post(ann, body=b" " * (MOST_BYTES + 1)).status == 413
    for body in (b"[" * 100_000, b"\xff", b'{"labs": {"x": {"hints": -1}}}', b'{"picture": {}}'):
        assert board.post(ann, body=body).status == 400
    assert [board.join(name)[0].status for name in ("", "x" * 61, "a\x1b[2Jb", "\u202eann")] == [400] * 4
    eventually(lambda: 429 in {board.post(ann, body=b"?").status for _ in range(20)})
    assert board.post(board.join("Bob")[1], json=status()).status == 204
    assert [(row["name"], row["hints"]) for row in board.sheet()] == [("'=Ann", "2"), ("Bob", "0")]


def test_an_allowance_comes_back_with_time_up_to_its_burst():
    now = [0.0]
    allowance = RateLimiter(per_second=2, burst=3, clock=lambda: now[0])
    for now[0], allowed in ((0, 3), (1, 2), (100, 3)):
        assert sum(allowance.spend("ann") for _ in range(10)) == allowed


def test_data_of_another_kind_is_refused_and_kept(board, tmp_path):
    board.kill()
    with closing(sqlite3.connect(tmp_path / "board.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 99")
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
    assert board.has_a_hand_up() and [row["stuck_on"] for row in board.sheet()] == ["serving"]
    board.change(1, "lower-hand")
    eventually(lambda: not membership_of(own_home).hand)
    schedlab("hand")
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
    assert not board.has_a_hand_up()
    assert "not joined" in schedlab("hand", expect=2).stderr
    schedlab("stop")
    eventually(lambda: not processes_in(own_home.folder))


def test_a_port_that_is_taken_is_named_with_the_way_out(board, tmp_path):
    port = board.url.rpartition(":")[2]
    message = schedlab("board", "--port", port, "--data", tmp_path / "second.sqlite", expect=2).stderr
    assert port in message and "--port" in message


@pytest.mark.parametrize("url", ["board.example.org", "https://board.example.org:port"])
def test_a_url_that_no_learner_could_use_is_refused(tmp_path, url):
    assert "--url" in schedlab("board", "--url", url, "--data", tmp_path / "board.sqlite", expect=2).stderr


def test_the_csv_says_what_the_page_says(board):
    goals = list(goal_titles("selector-mismatch"))
    worse = status(missed=goals[1:], seconds=400)
    worse["labs"]["selector-mismatch"]["best_score"], worse["work"]["score"] = 70, 30
    again = status(seconds=400)
    again["labs"]["selector-mismatch"] |= {"passed": True, "best_score": 100}
    for name, told in (("Zoë", worse), ("Ann", again)):
        board.post(board.join(name)[1], json=told)

    columns = ("name", "passed", "best_score_self_reported", "score_now_self_reported", "now", "stuck_on")
    sheet = board.sheet("?hide-names")
    assert [tuple(map(row.get, columns)) for row in sheet] == [
        ("Learner 1", "False", "70", "30", "stuck", goals[1]),
        ("Learner 2", "True", "100", "0", "repeating", ""),
    ]
    zoe, ann = (words_of(row) for row in re.findall(r"<tr id=.*?</tr>", board.page(), re.DOTALL))
    assert "30/100 best 70" in zoe and sheet[0]["missing_now"] in zoe and " " in sheet[0]["missing_now"]
    assert "0/100 passed before" in ann and "✓" not in ann
    assert [row["name"] for row in board.sheet()] == ["Ann", "Zoë"]


def test_the_room_the_map_and_the_csv_agree_on_each_kind_of_learner(board):
    passed = status(seconds=400)
    passed["labs"]["selector-mismatch"] |= {"passed": True, "best_score": 100}
    on_a_variant = passed | {"work": passed["work"] | {"is_unsolved": True}}
    done = status(missed=[])
    done["work"]["score"] = 100
    long_ago = {
        "stopped": (status() | {"work": None}, "others", "No lab is running", ("", "no lab")),
        "dead": (status(seconds=400), "others", "Not heard from for 3 min", ("away", "away")),
        "left": ({"has_left": True}, "others", "Has left", ("", "left")),
    }
    just_now = {
        "working": (status(), "at-work", "0/100", ("working", "at work")),
        "stuck": (status(seconds=400), "needing-help", "▲", ("stuck", "at work")),
        "calling": (status(hand="up"), "needing-help", "Hand up", ("working", "at work")),
        "experimenting": (passed, "at-work", "passed before", ("repeating", "at work")),
        "variant": (on_a_variant, "needing-help", "passed before", ("stuck", "at work")),
        "done": (done, "at-work", "✓ 100/100", ("done", "at work")),
        "playing": ({"running": "playground"}, "at-work", "playground", ("", "at work")),
    }
    for learners, seconds in ((long_ago, 200), (just_now, 0)):
        for name, (told, *_) in learners.items():
            assert board.post(board.join(name)[1], json=told).status == 204
        board.let_time_pass(seconds)

    room, sheet = board.page(), {row["name"]: row for row in board.sheet()}
    for number, (name, (_, group, words, columns)) in enumerate((long_ago | just_now).items(), 1):
        rows = re.search(rf'<tbody id="{group}">.*?</tbody>', room, re.DOTALL)[0]
        row = words_of(re.search(rf'<tr id="learner-{number}".*?</tr>', rows, re.DOTALL)[0])
        map_ = words_of(board.page(f"learner/{number}").partition("<main")[2])
        assert words in row and words in map_, name
        assert (sheet[name]["now"], sheet[name]["presence"]) == columns
        assert sheet[name]["needs_help"] == str(group == "needing-help")
        assert ("▲" in row) == ("▲" in map_) == (sheet[name]["now"] == "stuck")
        assert (
            ("Labs: 1 of 1 passed" in map_)
            == (sheet[name]["passed"] == "True")
            == (name in ("done", "experimenting", "variant"))
        )
    assert "2 stuck 5 min" in words_of(room) and "4 miss this" in words_of(room)
    assert sheet["playing"]["running"] == "playground"


def test_a_map_never_passes_an_old_picture_off_as_the_present(board):
    picture = converted_status((FIRST / "board/status.json").read_text(encoding="utf-8")).model_dump(mode="json")
    _, secret = board.join("Ann")
    board.post(secret, json=picture)
    board.post(secret, json={"keeps_work": True})
    assert 'id="map"' in board.page("learner/1") and "last picture" not in board.page("learner/1")
    board.post(secret, json={})
    assert "last picture" in board.page("learner/1")
    board.post(secret, json={"running": "too-large-to-send"})
    assert 'id="map"' not in board.page("learner/1")


@pytest.mark.slow
def test_a_stop_reaches_a_board_that_was_down_and_a_failed_node_after_a_pass_calls_nobody(own_home, board):
    schedlab("join", board.link, "--name=Sam")
    schedlab("start", "selector-mismatch")
    in_lab_shell(FIX)
    schedlab("check")
    for node in ("node-01", "node-02"):
        schedlab("fail-node", node)

    def shown():
        """`stuck_on` is filled while the time on a check counts."""
        return [(row["now"], row["stuck_on"]) for row in board.sheet()]

    eventually(lambda: shown() == [("repeating", "")])
    schedlab("reset")
    eventually(lambda: shown() == [("repeating", "serving")])
    board.kill()
    assert "not confirmed" not in schedlab("stop").stdout
    board.start()
    eventually(lambda: not processes_in(own_home.folder))
    board.let_time_pass(600)
    assert "No lab is running" in board.page() and "Not heard from" not in board.page()


def test_the_most_missed_check_is_never_named_by_its_id(board):
    """The check that both miss is the first of neither."""
    secrets = {first: board.join(first)[1] for first in ("one", "other")}

    def most_missed(title):
        for first, secret in secrets.items():
            told = status()
            told["work"]["missed"] = {first: f"The {first} goal", "shared": title}
            assert board.post(secret, json=told).status == 204
        return words_of(re.search(r'<div id="most-missed".*?</div>', board.page(), re.DOTALL)[0])

    assert most_missed("") == "1 misses this in selector-mismatch: The one goal"
    assert most_missed("The `shared` goal") == "2 miss this in selector-mismatch: The shared goal"


def words_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def test_a_board_is_told_of_the_latest_labs_and_which_of_them_are_drills(own_home):
    own_home.create()
    labs = {f"lab-{number}": {"passed": True, "last_seen": number} for number in range(MOST_LABS + 1)}
    (own_home.folder / "progress.json").write_text(json.dumps({"format": 1, "labs": labs}))
    (own_home.drills / "lab-7").mkdir(parents=True)
    sent = status_of(own_home, Membership("http://127.0.0.1:1/join/x", "Name", "s" * 32)).labs
    assert labs.keys() - sent.keys() == {"lab-0"}
    assert [lab for lab, outcome in sent.items() if outcome.is_drill] == ["lab-7"]


def test_a_newer_learner_is_told_that_the_board_needs_an_upgrade(board):
    answer = board.post(board.join("Ann")[1], json=status(format=FORMAT + 1))
    assert answer.status == 400 and b"board runs an older schedlab" in answer.data
