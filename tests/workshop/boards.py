"""A real `schedlab board` on loopback."""

import csv
import io
import re
import secrets
import subprocess

import urllib3

from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario

from ..running import SCHEDLAB


class RunningBoard:
    def __init__(self, data):
        self._data, self._port = data, 0
        self.start()

    def start(self):
        command = [*SCHEDLAB, "board", f"--port={self._port}", f"--data={self._data}"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.view, self.link = (re.search(r"http\S+", self.process.stdout.readline())[0] for _ in range(2))
        self.url = self.link.partition("/join/")[0]
        self._port = self.url.rpartition(":")[2]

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

    def sheet(self):
        return list(csv.DictReader(io.StringIO(self.page("board.csv"))))


def status(lab="selector-mismatch", *, missed=("serving",), seconds=0, hints=0, passed=(), **more):
    outcome = {"passed": False, "best_score": 0, "hints": hints, "saw_solution": False}
    labs = {name: outcome | {"passed": True, "best_score": 100, "hints": 0} for name in passed} | {lab: outcome}
    titles = {goal.id: goal.title for goal in load_scenario(find_lab(lab)).goals}
    stuck = {"missed": list(missed), "stuck_on": titles.get(missed[0], missed[0]), "stuck_seconds": seconds}
    return {"labs": labs, "work": {"lab": lab, "score": 0, "max_score": 100, **stuck}, **more}
