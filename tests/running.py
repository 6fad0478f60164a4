"""Runs schedlab as its users do."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from clusters.tests.sim.rig import processes_in
from schedlab_clusters.backends import open_cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.commands import Journaling

from .forking import can_fork, run_module

SCHEDLAB = [sys.executable, "-m", "schedlab"]
FIX = """
kubectl label node node-02 platform.test/node-pool=general
kubectl patch deployment payments-api -n payments-prod \
  -p '{"spec": {"template": {"spec": {"nodeSelector": {"platform.test/node-pool": "general"}}}}}'
"""


# What most commands import. A library whose presence schedlab looks for, such as kubernetes, must not be among them.
_SCHEDLAB_IMPORTS = (
    "schedlab.cli.shared",
    "schedlab.session_factory",
    "schedlab.classroom.grading.batch",
    "schedlab.views.result",
    "rich.progress",
    "tests.cluster_guard",
)
_NBGRADER_IMPORTS = ("nbgrader.apps.nbgraderapp",)


def _checked(done, expect, traceback):
    assert traceback or "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def run(command, *, expect=0, traceback=False, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    return _checked(done, expect, traceback)


def _run_module(module, imports, arguments, *, expect=0, traceback=False, **options):
    arguments = list(map(str, arguments))
    if options.keys() <= {"cwd", "env"} and can_fork(options.get("env")):
        return _checked(run_module(module, arguments, imports, **options), expect, traceback)
    return run([sys.executable, "-m", module, *arguments], expect=expect, traceback=traceback, **options)


def schedlab(*arguments, **options):
    return _run_module("schedlab", _SCHEDLAB_IMPORTS, arguments, **options)


def nbgrader(*arguments, **options):
    return _run_module("nbgrader", _NBGRADER_IMPORTS, arguments, **options)


def in_lab_shell(script, **options):
    """As after `eval "$(schedlab env)"`."""
    setup = schedlab("env", env=options.get("env"), cwd=options.get("cwd")).stdout
    return run(["bash", "-ec", f'eval "$1"\n{script}', "bash", setup], **options)


def named(word, home):
    return processes_in(home.folder, word)


def picture(subject, name):
    if folder := os.environ.get("SCHEDLAB_SCREENSHOTS"):
        subject.screenshot(path=Path(folder, f"{name}.png"))


def committed_copy(folder):
    """The files that git tracks, as they are now, committed to a repository of their own."""
    checkout = Path(__file__).resolve().parent.parent
    for name in run(["git", "ls-files", "-z"], cwd=checkout).stdout.split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(checkout / name, folder / name)
    commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.test commit -qm All"
    run(["sh", "-c", commit], cwd=folder)
    return folder


def stop_saving(home):
    """A supervisor that still runs the last test's lab would write its journal again, after that has been deleted."""
    simulator = open_cluster("sim", home.folder)
    # One that has staged nothing has no journal, and refuses.
    with suppress(SchedlabError):
        if simulator.is_running():
            simulator.call(Journaling.save_to, {}, None, {}, home.folder / "no-warnings")
