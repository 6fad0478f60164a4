"""A real `schedlab board` on loopback."""

import csv
import hashlib
import hmac
import io
import re
import secrets
import sqlite3
import subprocess
from contextlib import closing
from functools import cache
from itertools import takewhile

import urllib3

from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario

from ..running import SCHEDLAB


class RunningBoard:
    def __init__(self, data, *options, port=0, wrapper=()):
        self.data, self._options, self._port, self._wrapper = data, options, port, wrapper
        self.start()

    def start(self):
        command = [*SCHEDLAB, "board", f"--port={self._port}", f"--data={self.data}", *self._options]
        self.process = subprocess.Popen([*self._wrapper, *command], stdout=subprocess.PIPE, text=True)
        self.said = "".join(takewhile(lambda line: "Ctrl-C" not in line, self.process.stdout))
        self.view, self.link = re.findall(r"http\S+", self.said)[:2]
        self.url = self.link.partition("/join/")[0]
        self._port = self._port or self.url.rpartition(":")[2]

    def start_a_new_room(self):
        """At the same address."""
        self.kill()
        self.data = self.data.with_name(f"after-{self.data.name}")
        self.start()

    def move_to_another_port(self):
        """With the same room."""
        former = self.url
        while self.url == former:
            self.kill()
            self._port = 0
            self.start()

    def let_time_pass(self, seconds):
        """As if every report had come that much earlier."""
        with closing(sqlite3.connect(self.data)) as database, database:
            database.execute("UPDATE learners SET heard = heard - ?", (seconds,))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def join(self, name, link=None):
        """The answer, and the learner's secret."""
        secret = secrets.token_urlsafe(32)
        return urllib3.request("POST", link or self.link, json={"name": name, "secret": secret}), secret

    def post(self, secret, **options):
        return urllib3.request("POST", f"{self.url}/status", headers={"Authorization": f"Bearer {secret}"}, **options)

    def ask(self, method, path, token):
        return urllib3.request(method, f"{self.url}/room/{path}", headers={"Cookie": f"schedlab-board={token}"})

    def page(self, path=""):
        return self.ask("GET", path, self.view.rpartition("/")[2]).data.decode("utf-8-sig")

    def sheet(self, query=""):
        return list(csv.DictReader(io.StringIO(self.page(f"board.csv{query}"))))

    def change(self, number, verb):
        return self.ask("POST", f"learner/{number}/{verb}", self.view.rpartition("/")[2])

    def has_a_hand_up(self):
        return "/lower-hand" in self.page()

    def personal_link(self, name):
        """As a hub makes it."""
        proof = hmac.new(self.link.rpartition("/")[2].encode(), name.encode(), hashlib.sha256).hexdigest()
        return f"{self.url}/join/{proof}"


@cache
def goal_titles(lab):
    return {goal.id: goal.title for goal in load_scenario(find_lab(lab)).goals}


def status(lab="selector-mismatch", *, missed=("serving",), seconds=0, hints=0, passed=(), **more):
    outcome = {"passed": False, "best_score": 0, "hints": hints, "saw_solution": False}
    labs = {name: outcome | {"passed": True, "best_score": 100, "hints": 0} for name in passed} | {lab: outcome}
    titles = goal_titles(lab)
    stuck = {"missed": {check: titles.get(check, check) for check in missed}, "stuck_seconds": seconds}
    return {"labs": labs, "work": {"lab": lab, "score": 0, "max_score": 100, **stuck}, **more}
