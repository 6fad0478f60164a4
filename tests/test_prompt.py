"""A lab shell's prompt names the lab that runs now, also while it waits."""

import os
import shutil
from types import SimpleNamespace

import pexpect
import pytest

from schedlab.home import Home
from schedlab.lab_shell import files

from .running import SCHEDLAB

ASKS_FOR_STATUS, STATUS = "\x1b[5n", "\x1b[0n"


def connect(home, lab):
    """The last step of a lab's start. The prompt needs no cluster behind it."""
    kubeconfig = {"clusters": [{"cluster": {"server": "https://127.0.0.1:0"}}], "contexts": [{"context": {}}]}
    access = SimpleNamespace(
        kubeconfig=kubeconfig, cloud_url="", cloud_key="", kubectl="", process_group=0, console_folder=""
    )
    files.connect(home, access, files.RunningLab(lab))


@pytest.mark.parametrize(("shell", "keys"), [("bash", "emacs"), ("bash", "vi"), ("zsh", "emacs")])
def test_a_waiting_prompt_follows_the_lab_and_keeps_what_was_typed(tmp_path, shell, keys):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / f".{shell}rc").write_text(f"set -o {keys}\nPS1='mine> '\n")
    home = Home(tmp_path / "Zoë's $home")
    settings = {"SHELL": shutil.which(shell), "HOME": str(tmp_path), "SCHEDLAB_HOME": str(home.folder), "TERM": "xterm"}
    with pexpect.spawn(
        SCHEDLAB[0], [*SCHEDLAB[1:], "shell"], env=os.environ | settings, encoding="utf-8", timeout=60
    ) as terminal:

        def expect_prompt(lab):
            while terminal.expect_exact([f"({lab}) mine> ", ASKS_FOR_STATUS]):
                terminal.send(STATUS)

        expect_prompt("no lab")
        terminal.send("echo $((6 *")
        terminal.expect_exact("*")
        for lab in ("first", "second"):
            connect(home, lab)
            expect_prompt(lab)
        files.disconnect(home)
        expect_prompt("no lab")
        terminal.sendline(" 7)); head -n 1; head -n 1 | sed s/^/got:/")
        terminal.expect_exact("42")

        connect(home, "third")
        terminal.send("one\ntwo\n")
        assert terminal.expect_exact(["got:two", ASKS_FOR_STATUS]) == 0
        expect_prompt("third")
    connect(home, "fourth")
    assert not list((home.tools / "shells").iterdir())
