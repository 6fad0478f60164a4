"""Starts the learner's own shell, and applies the lab's environment after its rc files."""

import os
import shutil
from pathlib import Path
from typing import NoReturn

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from . import files
from .environment import lab_environment
from .notebook_binding import NOTEBOOK_LAB


def become_lab_shell(home: Home) -> NoReturn:
    files.install(home)
    # Set before the rc files too, since they may call kubectl themselves.
    environment = lab_environment(home, os.environ)
    environment.pop(NOTEBOOK_LAB, None)
    own = os.environ.get("SHELL", "")
    if Path(own).name == "zsh" and shutil.which(own):
        environment["SCHEDLAB_OWN_ZDOTDIR"] = environment.get("ZDOTDIR") or str(Path.home())
        environment["ZDOTDIR"] = str(home.tools / "zsh")
        os.execvpe(own, [own, "-i"], environment)
    bash = shutil.which(own if Path(own).name == "bash" else "bash")
    if bash is None:
        raise SchedlabError('A lab shell needs bash or zsh. In another POSIX shell, run: eval "$(schedlab env)"')
    os.execve(bash, [bash, "--rcfile", str(home.tools / "bashrc"), "-i"], environment)


def script_for_eval(home: Home) -> str:
    files.install(home)
    completion = 'case $- in *i*) . "$SCHEDLAB_HOME/tools/completion" ;; esac'
    return f"{(home.tools / 'environment').read_text()}{completion}"
