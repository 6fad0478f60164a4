"""Stands between a learner and a board, and keeps what the learner sends."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

from clusters.tests.sim.rig import eventually


class Wire(ThreadingHTTPServer):
    """Passes a learner's requests on to the board, and keeps their bodies."""

    def __init__(self, board):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.board, self.bodies = board, []
        self.link = board.link.replace(board.url, f"http://127.0.0.1:{self.server_port}")

    def wait_for_status(self, is_wanted):
        """One that is sent from now on."""
        first = len(self.bodies)
        return eventually(lambda: next(filter(is_wanted, map(json.loads, self.bodies[first:])), None))

    def leaked(self):
        stored = [path.read_bytes() for path in self.board.data.parent.glob("board.sqlite*")]
        assert self.bodies and b"Sam" in b"".join(stored)
        return set(re.findall(rb"\w*-own-name|twin-[0-9a-f]{8}", b" ".join(self.bodies + stored)))


class Forwarder(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.bodies.append(body)
        url = self.server.board.url + self.path
        try:
            status = urllib3.request("POST", url, body=body, headers=dict(self.headers), retries=False).status
        except urllib3.exceptions.HTTPError as error:
            self.log_error("%s", error)
            status = 502
        self.send_response(status)
        self.end_headers()
