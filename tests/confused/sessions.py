"""Runs confused learners. A resume must give the same objects, machines and score, and grading the same score.

python -m tests.confused.sessions FIRST_SEED COUNT [JOBS [FOLDER]]

FOLDER gets a folder for each session that does not simply agree, with its differences, moves and journals.
"""

import json
import random
import shutil
import sys
import time
import traceback
from collections import Counter
from contextlib import closing, nullcontext
from pathlib import Path

from schedlab.runner.scratch import on_scratch_clusters
from schedlab.session.stopping import stop
from tests.running import stop_saving

from .inventory import read_everything
from .learner import ConfusedLearner
from .moves.samples import sample
from .outcome import AGREES, Outcome, Resume
from .pausing import paused_at_random
from .sittings import Drill, Exam, Lab, Playground, Twin
from .waiting import lasting_differences, wait_until_quiet

# The seed chooses in turn. These three periods have no common factor, so every combination comes up.
_SITTINGS = (Lab, Drill, Exam, Playground, Lab, Twin, Lab, Drill, Lab, Lab)
_STOP_EVERY, _PAUSE_EVERY = 3, 7


def _forget_earlier_sessions(home):
    stop_saving(home)
    for name in ("work", "exams", "tools/namespaces"):
        shutil.rmtree(home.folder / name, ignore_errors=True)
    for path in (home.folder / "session.json", home.exam_end):
        path.unlink(missing_ok=True)


def _keep_journals(sitting, outcome, moment):
    paths = {"home": sitting.session.work_dir.journal, "handed-in": sitting.handed_in()}
    for name, path in paths.items():
        if path and path.exists():
            outcome.journals[f"{moment}.{name}.json"] = path.read_bytes()


def _leave_and_resume(sitting, learner, outcome, *, by_stopping):
    cluster = sitting.session.cluster
    wait_until_quiet(cluster)
    live, before = sitting.score(), read_everything(cluster)
    _keep_journals(sitting, outcome, "before")
    if learner.maybe(0.25):
        # No check follows it, so nothing but the leaving itself can save it.
        last_write = learner.send("create -o json", sample("ServiceAccount", learner.name(), "kube-public"))
        before += [json.loads(last_write)] if last_write else []
    way = "stop" if by_stopping else "visit"
    learner.log.append(f"## {way}")
    if by_stopping:
        stop(sitting.home)
    else:
        sitting.visit_another(learner)
    learner.log.append(f"## {(notice := sitting.resume())}")
    lost = lasting_differences(before, cluster)
    outcome.resumes.append(Resume(way, notice, live, sitting.score(), lost))
    _keep_journals(sitting, outcome, "after")


def _grade(sitting, learner, outcome):
    last = outcome.resumes[-1]
    outcome.seen, journal = last.resumed, sitting.handed_in()
    if journal:
        if learner.maybe(0.5):
            outcome.seen, journal = last.live, journal.with_name("earlier.json")
            journal.write_bytes(outcome.journals["before.handed-in.json"])
        learner.log.append(f"## grade {journal.name}")
        handed_in = journal.read_bytes()
        outcome.leaked = sum(value.encode() in handed_in for value in learner.secret_values)
    with paused_at_random(sitting.home.folder, outcome.seed) if outcome.is_paused else nullcontext():
        outcome.graded, outcome.flag = sitting.grade(journal)


def _sit(sitting, learner, outcome):
    outcome.lab = sitting.session.spec.lab
    sitting.begin()
    if learner.maybe(0.15):
        # The journal that is resumed in the end has then been resumed and continued before.
        learner.work(sitting.session, moves=2)
        _leave_and_resume(sitting, learner, outcome, by_stopping=False)
    learner.work(sitting.session, moves=learner.random.randint(3, 8))
    learner.try_to_finish()
    _leave_and_resume(sitting, learner, outcome, by_stopping=outcome.seed % _STOP_EVERY == 0)
    if sitting.is_graded:
        _grade(sitting, learner, outcome)


def run_session(home, seed):
    sitting_type = _SITTINGS[seed % len(_SITTINGS)]
    is_paused = sitting_type in (Lab, Drill) and seed % _PAUSE_EVERY == 0
    outcome = Outcome(seed, sitting_type.__name__.lower(), is_paused)
    _forget_earlier_sessions(home)
    try:
        _sit(sitting_type(home, random.Random(f"sitting {seed}")), ConfusedLearner(seed, outcome.log), outcome)
    except Exception:
        # One session's crash is a finding, and must not end the others.
        outcome.error = traceback.format_exc()
        stop(home, force=True)
    return outcome


def _save(outcome, folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "account.txt").write_text(outcome.account, errors="backslashreplace")
    for name, journal in outcome.journals.items():
        (folder / name).write_bytes(journal)


def main(first, count, jobs="3", folder=""):
    tally, began = Counter(), time.monotonic()
    seeds = range(int(first), int(first) + int(count))
    with closing(on_scratch_clusters(run_session, seeds, int(jobs))) as outcomes:
        for outcome in outcomes:
            print(outcome.line, flush=True)
            tally.update(
                outcome.verdicts, **{"full marks": int(outcome.seen == 100), "failed": int(bool(outcome.faults))}
            )
            if folder and outcome.verdicts != [AGREES]:
                _save(outcome, Path(folder, str(outcome.seed)))
    counts = ", ".join(f"{verdict} {number}" for verdict, number in sorted(tally.items()))
    print(f"{len(seeds)} sessions in {time.monotonic() - began:.0f} s: {counts}")
    return 1 if tally["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
