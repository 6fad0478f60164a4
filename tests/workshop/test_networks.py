"""A board that is reached from another computer, and through a proxy."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from clusters.tests.sim.rig import eventually, processes_in

from ..running import SCHEDLAB, run, schedlab
from .boards import RunningBoard
from .tls_proxy import tls_proxy

READ_THE_ROOM = """
import sys, urllib.request as web
print(web.build_opener(web.ProxyHandler({}), web.HTTPCookieProcessor()).open(sys.argv[1]).read().decode())
"""


@pytest.fixture
def two_computers():
    """Two network namespaces that reach only each other. Yields how to run a command in each."""
    if os.geteuid() or not shutil.which("ip"):
        pytest.skip("It needs root and iproute2.")
    instructor, learner = (f"schedlab-{role}-{secrets.token_hex(4)}" for role in ("instructor", "learner"))
    with ExitStack() as made:
        for name in (instructor, learner):
            run(["ip", "netns", "add", name])
            made.callback(subprocess.run, ["ip", "netns", "delete", name], check=True)
        for name, command in (
            # As with Docker: an interface that comes first, and that the room cannot reach.
            (instructor, "link add docker0 type veth peer name container"),
            (instructor, "address add 198.51.100.1/24 dev docker0"),
            (instructor, f"link add wlan0 type veth peer name wlan0 netns {learner}"),
            (instructor, "address add 192.0.2.1/24 dev wlan0"),
            (learner, "address add 192.0.2.2/24 dev wlan0"),
            *((instructor, f"link set {link} up") for link in ("lo", "docker0", "container", "wlan0")),
            (learner, "link set wlan0 up"),
        ):
            run(["ip", "-n", name, *command.split()])
        eventually(lambda: run(["ip", "-n", instructor, "link"]).stdout.count("state UP") == 3)
        yield [["ip", "netns", "exec", name] for name in (instructor, learner)]


@pytest.mark.slow
def test_the_printed_link_works_on_another_computer(own_home, tmp_path, two_computers):
    instructor, learner = two_computers
    board = RunningBoard(tmp_path / "board.sqlite", "--host=0.0.0.0", wrapper=instructor)
    try:
        assert board.url.startswith("http://192.0.2.1:") and "http://198.51.100.1:" in board.said
        assert "Only this computer" not in board.said
        run([*learner, *SCHEDLAB, "join", board.link, "--name", "Sam"])
        assert "hand is up" in run([*learner, *SCHEDLAB, "hand"]).stdout
        room = run([*instructor, sys.executable, "-c", READ_THE_ROOM, board.view]).stdout
        assert "Sam" in room and "Hand up" in room
    finally:
        board.kill()


@pytest.mark.browser
def test_through_a_tls_proxy_under_a_prefix(own_home, tmp_path, monkeypatch, page):
    from playwright.sync_api import expect

    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with tls_proxy(tmp_path, port) as url, ExitStack() as cleanup:
        board = RunningBoard(tmp_path / "board.sqlite", f"--url={url}/", port=port)
        cleanup.callback(board.kill)
        cleanup.callback((own_home.folder / "board.json").unlink, missing_ok=True)
        assert board.url == url
        assert "does not trust" in schedlab("join", board.link, expect=2).stderr
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

        window = page.context.browser.new_context(ignore_https_errors=True)
        tab = window.new_page()
        tab.goto(f"{url}/")
        tab.get_by_label("Code").fill(board.link)
        tab.get_by_role("button", name="Continue").click()
        tab.get_by_label("Your name").fill("Sam")
        window.grant_permissions(["clipboard-read", "clipboard-write"])
        tab.get_by_role("button", name="Copy").first.click()
        expect(tab.get_by_text("Copied")).to_be_visible()
        assert tab.evaluate("navigator.clipboard.readText()") == f"schedlab join {board.link} --name 'Sam'"
        schedlab("join", board.link, "--name", "Sam")

        tab.goto(board.view)
        assert tab.url == f"{url}/room/" and [cookie["secure"] for cookie in window.cookies()] == [True]
        tab.get_by_role("link", name="Sam").click()
        # Its script must have arrived before the board goes.
        tab.wait_for_url(lambda shown: shown != f"{url}/room/", wait_until="load")
        board.kill()
        expect(tab.locator("#lost")).to_be_visible()
        assert "does not answer its proxy" in schedlab("hand", expect=2).stderr
        board.start()
        tab.get_by_role("button", name="Lower").click()
        expect(tab.locator("#hand")).to_have_count(0)
        eventually(lambda: not processes_in(own_home.folder))
