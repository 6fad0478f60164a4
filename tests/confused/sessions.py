"""Runs confused learners, and compares the score that each saw with the resumed one and the graded one.

python -m tests.confused.sessions FIRST_SEED COUNT [JOBS [FOLDER]]    keeps each disagreement's journal in FOLDER
"""

import json
import logging
import random
import shutil
import sys
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import psutil

from clusters.tests.sim.rig import processes_in
from schedlab import SchedlabError
from schedlab.runner.grading import grade_journal
from schedlab.runner.journal import read_journal
from schedlab.runner.scratch import on_scratch_clusters
from schedlab.scenario.catalog import list_labs
from schedlab.session_factory import lab_session
from schedlab_clusters.journal.commands import Journaling

from .learner import ConfusedLearner

PAUSABLE = ("/etcd", "/kube-apiserver", "/kube-controller-manager", "/kube-scheduler")


@dataclass
class Outcome:
    seed: int
    lab: str
    is_paused: bool
    live: int | None = None
    resumed: int | None = None
    graded: int | None = None
    status: str = "could-not-grade"
    message: str = ""
    log: list[str] = field(default_factory=list)
    journal: str = ""

    @property
    def agrees(self):
        return self.status == "graded" and self.live == self.resumed == self.graded

    @property
    def is_silently_wrong(self):
        return self.status == "graded" and self.graded != self.live


@contextmanager
def paused_at_random(folder, seed):
    """Suspends one program of this home's control plane at a time."""
    chance, is_over = random.Random(seed), threading.Event()

    def pause():
        programs = []
        while not is_over.wait(chance.uniform(0.05, 1.5)):
            if len(programs := [each for each in programs if each.is_running()]) < len(PAUSABLE):
                programs = [each for name in PAUSABLE for each in processes_in(folder, name)]
            with suppress(psutil.NoSuchProcess, IndexError):
                (program := chance.choice(programs)).suspend()
                is_over.wait(chance.choice([0.2, 1, 4]))
                program.resume()

    thread = threading.Thread(target=pause)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def run_session(home, seed):
    labs = list_labs()
    outcome = Outcome(seed, labs[seed % len(labs)].name, is_paused=seed % 5 == 0)
    shutil.rmtree(home.folder / "work", ignore_errors=True)
    session = lab_session(home, outcome.lab, seed % 3, "sim")
    learner = ConfusedLearner(session, seed)
    try:
        session.take_over()
        learner.work()
        outcome.live = session.check().score
        outcome.journal = session.work_dir.journal.read_text()
        journal = read_journal(session.work_dir.journal)
        # The next start finds no lab running, as after a reboot, but is spared the start of a control plane.
        session.cluster.call(Journaling.save_to, {}, [], {}, home.journal_warning)
        session.work_dir.write_journals(outcome.journal)
        (home.folder / "session.json").unlink()
        learner.log.append(session.start())
        outcome.resumed = session.check().score
        with paused_at_random(home.folder, seed) if outcome.is_paused else nullcontext():
            graded = grade_journal(home, session.scenario, journal, run_learner_code=True)
        outcome.graded, outcome.status = graded.report.score, "needs-review" if graded.doubt else "graded"
        outcome.message = graded.doubt or (f"Skipped: {graded.skipped}" if graded.skipped else "")
    except SchedlabError as error:
        logging.getLogger("schedlab").exception("Session %s", seed)
        outcome.message = str(error)
    outcome.log = learner.log
    return outcome


if __name__ == "__main__":
    first, count, jobs = map(int, [*sys.argv[1:4], "3"][:3])
    tally, began = Counter(), time.monotonic()
    with closing(on_scratch_clusters(run_session, range(first, first + count), jobs)) as outcomes:
        for each in outcomes:
            kind = "agree" if each.agrees else "SILENTLY WRONG" if each.is_silently_wrong else each.status
            kind = "resumed differs" if kind == "graded" else kind
            tally.update([kind, *["paused"] * each.is_paused, *["full marks"] * (each.live == 100)])
            scores = f"live {each.live}, resumed {each.resumed}, graded {each.graded}"
            print(f"{each.seed} {each.lab}: {kind}: {scores}. {each.message[:300]}", flush=True)
            if sys.argv[4:] and (not each.agrees or each.message):
                Path(sys.argv[4], f"{each.seed}.json").write_text(json.dumps(asdict(each) | {"journal": ""}, indent=1))
                Path(sys.argv[4], f"{each.seed}.journal.json").write_text(each.journal)
    print(dict(tally), f"in {time.monotonic() - began:.0f} s")
