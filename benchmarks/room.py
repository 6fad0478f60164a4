"""A room of learners on one server: all start at once, solve a lab, and then sit idle. Argument: how many."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from schedlab.home import Home
from schedlab.lab_shell.environment import lab_environment
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session import stopping
from schedlab.session_factory import latest_session
from schedlab_clusters.controlplane import programs

from .measuring import CORE_LABS, SCHEDLAB, idle_percent, megabytes


@dataclass(frozen=True)
class Outcome:
    seconds_to_lab: float
    scores: tuple[int | None, int | None]  # before the fix, and after it


def learn(scratch: Path, number: int) -> Outcome:
    home, lab = Home(scratch / f"home-{number}"), CORE_LABS[number % len(CORE_LABS)]
    environment = lab_environment(home, os.environ) | {"SCHEDLAB_START_QUEUE": str(scratch / "queue")}
    run = partial(subprocess.run, env=environment, capture_output=True, text=True)
    began = time.perf_counter()
    print(run([*SCHEDLAB, "start", lab]).stderr.partition("there is room.\n")[2], end="")
    seconds = time.perf_counter() - began
    before = json.loads(run([*SCHEDLAB, "check", "--json"]).stdout)["score"]
    run(["bash", "-ec", load_scenario(find_lab(lab)).fixes()[0].text])
    return Outcome(seconds, (before, json.loads(run([*SCHEDLAB, "check", "--json"]).stdout)["score"]))


def false_failures(home: Home) -> int:
    events = latest_session(home).snapshot().events
    return sum(event.get("reason") == "NodeNotReady" for event in events)


def measure(scratch: Path, size: int) -> None:
    (scratch / "queue").mkdir()
    for core in range(os.cpu_count() or 1):
        (scratch / "queue" / str(core)).touch()
    began = time.perf_counter()
    with ThreadPoolExecutor(size) as pool:
        outcomes = list(pool.map(partial(learn, scratch), range(size)))
    waits = sorted(outcome.seconds_to_lab for outcome in outcomes)
    print(f"To the first lab: soonest {waits[0]:.0f} s, median {median(waits):.0f} s, last {waits[-1]:.0f} s")
    print(f"All solved after {time.perf_counter() - began:.0f} s")
    print("Wrong grades:", [outcome.scores for outcome in outcomes if outcome.scores != (0, 100)])
    idle, memory = idle_percent(scratch) / size, megabytes(scratch) / size
    print(f"For each learner: {memory:.0f} MB, and idle {idle:.1f}% of a core")
    print("False node failures:", sum(false_failures(Home(folder)) for folder in scratch.glob("home-*")))


if __name__ == "__main__":
    programs.ensure(lambda done, total: None)
    with tempfile.TemporaryDirectory(prefix="schedlab-benchmark-") as root:
        try:
            measure(Path(root), int(sys.argv[1]) if sys.argv[1:] else 30)
        finally:
            for folder in Path(root).glob("home-*"):
                stopping.stop(Home(folder))
