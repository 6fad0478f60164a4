"""A board opens each release's data, and tells a learner who still has that release to upgrade."""

import csv
import hashlib
import hmac
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
import urllib3

from schedlab import SchedlabError
from schedlab.workshop.board.store import Store

from ..running import SCHEDLAB, schedlab
from .stored import FIRST, SECOND, each_release

LEARNER = "/room/learner/1"
ROWS = {
    ("Zoë", "missing-toleration", "True", "100", "1", "True", ""),
    ("Zoë", "selector-mismatch", "True", "100", "0", "False", ""),
    ("Zoë", "single-node-replicas", "False", "0", "2", "False", "survives"),
}


class Board:
    def __init__(self, release, url):
        self.release, self.url, self.links = release, url, release.read("board/links.json")
        answer = urllib3.request("GET", url + self.links["view"], redirect=False)
        assert (answer.status, answer.headers["Location"]) == (303, "/room/")
        self._cookie = {"Cookie": answer.headers["Set-Cookie"].partition(";")[0]}

    def ask(self, method, path):
        return urllib3.request(method, self.url + path, headers=self._cookie, redirect=False)

    def page(self, path):
        answer = self.ask("GET", path)
        assert answer.status == 200
        return answer.data.decode("utf-8-sig")

    def post(self, path, message, secret=""):
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {secret}"}
        body = (self.release / "board" / message).read_bytes()
        return urllib3.request("POST", self.url + path, body=body, headers=headers)

    def rows(self):
        sheet = list(csv.DictReader(io.StringIO(self.page("/room/board.csv"))))
        assert all(row["last_heard"] for row in sheet)
        columns = ("name", "lab", "passed", "best_score_self_reported", "hints", "saw_solution", "stuck_on")
        return {tuple(row[column] for column in columns) for row in sheet}

    def has_a_hand_up(self):
        return "/lower-hand" in self.page("/room/")

    def assert_shows_the_stored_learner(self, number):
        assert self.rows() == ROWS
        assert self.has_a_hand_up()
        groups = self.release.read("board/status.json")["picture"]["groups"]
        nodes = [node for group in groups.values() for node in group]
        page = self.page(f"/room/learner/{number}")
        assert all(node["name"] in page for node in nodes)


@pytest.fixture
def board(release, own_home):
    own_home.folder.mkdir()
    shutil.copy(release / "board/board.sqlite", own_home.folder)
    with subprocess.Popen([*SCHEDLAB, "board", "--port=0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            addresses = (re.search(r"http://[\d.:]+", line) for line in process.stdout)
            yield Board(release, next(filter(None, addresses))[0])
        finally:
            process.kill()


@each_release
def test_board_sqlite_keeps_its_links_and_learners_whose_old_program_is_told_to_upgrade(release, board):
    secret = release.read("board/join.json")["secret"]
    for answer in (board.post("/status", "status.json", secret), board.post(board.links["join"], "join.json")):
        assert answer.status == 400 and b"Upgrade schedlab" in answer.data
    board.assert_shows_the_stored_learner(1)


def stored_database(release, folder, *changes):
    path = folder / "board.sqlite"
    shutil.copy(release / "board/board.sqlite", path)
    with closing(sqlite3.connect(path)) as database, database:
        for change in changes:
            database.execute(*change)
    return path


@each_release
def test_board_sqlite_keeps_the_checks_that_a_learner_misses(release, tmp_path):
    sent = release.read("board/status.json")["work"]
    path = stored_database(release, tmp_path)
    # The second time, it is in today's format.
    for _ in range(2):
        with closing(Store(path)) as store:
            missed = store.learner(1).status.work.missed
        assert list(missed) == sent["missed"] and missed[sent["missed"][0]] == sent["stuck_on"]
        assert sent.get("titles", {}).items() <= missed.items()


def test_board_sqlite_keeps_older_labs_and_those_of_an_earlier_computer_and_knows_the_drills(tmp_path):
    done = {"passed": True, "best_score": 100, "hints": 0, "saw_solution": False}
    older = json.dumps({"drill-1-7": done, "roll-back": done})
    changes = [
        (f"UPDATE {table} SET status = json_set(status, '$.older_labs', json(?))", [older])
        for table in ("learners", "removed")
    ]
    changes.append(("INSERT INTO moves VALUES (1, 0, ?)", [json.dumps({"drill-2-taints-9": done})]))
    with closing(Store(stored_database(SECOND, tmp_path, *changes))) as store:
        labs, removed = store.learner(1).labs, store.learner(2, is_removed=True)
    assert {lab for lab in labs if labs[lab].is_drill} == {"drill-1-7", "drill-2-taints-9"}
    assert {lab for lab in labs if not labs[lab].is_drill} == {"roll-back", *(row[1] for row in ROWS)}
    assert {"drill-1-7", "roll-back"} <= removed.labs.keys()


def test_a_board_sqlite_that_cannot_be_converted_is_left_as_it_was(tmp_path):
    def content():
        with closing(sqlite3.connect(path)) as database:
            return list(database.iterdump()), database.execute("PRAGMA user_version").fetchone()

    path = stored_database(SECOND, tmp_path, ["UPDATE removed SET status = '[]'"])
    before = content()
    with pytest.raises(SchedlabError, match="stored status"):
        Store(path)
    assert content() == before


@pytest.mark.parametrize("release", [SECOND])
def test_board_sqlite_keeps_a_learner_who_was_removed(board):
    assert board.ask("POST", "/room/learner/2/restore").status == 303
    assert {row[0] for row in board.rows()} == {"Zoë", "Removed"}


@pytest.mark.parametrize("release", [FIRST])
def test_the_other_routes_answer(board):
    assert board.page(board.links["join"])
    assert board.page("/room/board.js")
    for path in ("/room/", "/room/board.csv", LEARNER):
        assert "Zoë" in board.page(path)
        assert "Zoë" not in board.page(f"{path}?hide-names")
        assert urllib3.request("GET", board.url + path).status == 403
    assert board.ask("POST", f"{LEARNER}/lower-hand").status == 303
    assert not board.has_a_hand_up()


@each_release
def test_board_json_still_speaks_for_its_learner(release, board, own_home, tmp_path):
    shutil.copy(release.restore("board", tmp_path / "board", board.url) / "board.json", own_home.folder)
    schedlab("hand", "--down")
    assert not board.has_a_hand_up()
    assert {row[0] for row in board.rows()} == {"Zoë"}
    schedlab("hand")
    assert board.has_a_hand_up()


@pytest.mark.parametrize("release", [SECOND])
def test_a_farewell_in_board_json_still_reaches_the_board(release, board, own_home):
    path = release.restore("board/left", own_home.folder, board.url) / "board.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"retry_until": int(time.time()) + 60}))
    schedlab("agent")
    assert "Has left" in board.page("/room/") and not board.has_a_hand_up()
    assert {row[:-1] for row in board.rows()} == {row[:-1] for row in ROWS}


@pytest.mark.parametrize("release", [FIRST])
def test_the_personal_link_of_a_copied_hub_configuration_joins(board):
    """The release's docs/hub/jupyterhub_config.py makes the link in this way."""
    proof = hmac.new(board.links["join"].rpartition("/")[2].encode(), b"sam", hashlib.sha256).hexdigest()
    schedlab("hand", env=os.environ | {"SCHEDLAB_BOARD": f"{board.url}/join/{proof}", "JUPYTERHUB_USER": "sam"})
    assert {row[0] for row in board.rows()} == {"Zoë", "sam"}
