"""Measures drills. Without FIRST_SEED, the seeds are new ones, and each is printed.

python -m benchmarks.drills model COUNT [FIRST_SEED]        each passes the model's proof
python -m benchmarks.drills verify COUNT [FIRST_SEED]       verify --quick --replay. SCHEDLAB_CLUSTER=kind works too
python -m benchmarks.drills shortcuts COUNT [FIRST_SEED]    what passes without finding the cause
python -m benchmarks.drills start COUNT [FIRST_SEED]        cold starts at levels 1 and 3, against a lab's
"""

import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from os import environ
from pathlib import Path

from schedlab import SchedlabError
from schedlab.authoring.verify import run_attempt, verify_labs
from schedlab.drills.answers import shortcuts
from schedlab.drills.folder import write_folder
from schedlab.drills.generator import generate
from schedlab.drills.recipe import Recipe
from schedlab.drills.writing import files_of
from schedlab.runner.scratch import on_scratch_clusters
from schedlab.scenario.attempts import Attempt
from schedlab.session.explaining import explain_in_lab
from schedlab.session.session import Session
from schedlab.session.spec import LabSpec

JOBS = 3
EXPLAIN = "paste-from-explain"


def written(recipe, parent):
    write_folder(parent / recipe.name, files_of(drill := generate(recipe)))
    return drill


def model(recipes, _):
    mixes, forms, seconds, shared = set(), set(), {1: [], 2: [], 3: []}, 0
    for recipe in recipes:
        began = time.process_time()
        drill = generate(recipe)
        seconds[recipe.level].append(time.process_time() - began)
        files_of(drill)
        mixes.add(frozenset(drill.faults))
        forms |= {(each.fault.name, each.form) for each in drill.injections}
        shared += recipe.level == 3 and any(len(names) > 1 for names in drill.proof.alerted_by.values())
    print(f"{len(recipes)} proved, with {len(mixes)} mixes of faults and {len(forms)} forms")
    for level, times in seconds.items():
        print(f"level {level}: {len(times)} drills, median {statistics.median(times):.3f} s, most {max(times):.2f} s")
    print(f"at level 3, one cause is behind several alerts in {shared}")


def verify(recipes, parent):
    faults = {recipe.name: written(recipe, parent).faults for recipe in recipes}
    missed = set()
    # The variant chooses which of the two fixes is tried, and changes nothing else.
    for variant in (0, 1):
        folders = [parent / recipe.name for recipe in recipes if recipe.seed % 2 == variant]
        with closing(verify_labs(folders, [variant], replay=True, jobs=JOBS, quick=True)) as findings:
            for finding in findings:
                name = re.split("[ :]", finding.subject)[0]
                missed |= {name} if finding.objection else set()
                print(
                    "FAULT" if finding.objection else "ok   ",
                    finding.subject,
                    faults[name],
                    finding.objection or "",
                    flush=True,
                )
    print(f"{len(recipes) - len(missed)} of {len(recipes)} verified")
    return bool(missed)


def renamed_fix(other, drill):
    """The other drill's fix, aimed at this drill's services that have alerts."""
    ours = [service for service in drill.company.services if service.name in drill.proof.symptoms]
    theirs, names = [service for each in other.injections for service in each.services], {}
    for old, new in zip(theirs, ours * len(theirs), strict=False):
        names |= {f"{old.kind.lower()} {old.name}": f"{new.kind.lower()} {new.name}", old.name: new.name}
        names |= {old.namespace: new.namespace, old.pool.name: new.pool.name, old.pool.key: new.pool.key}
        names |= dict(zip([old.pool.taint_key, *old.pool.names], [new.pool.taint_key, *new.pool.names], strict=False))
    pattern = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    fix = files_of(other)["fixes/1-edit-the-fields.sh"]
    return re.sub(rf"(?<![\w-])({pattern})(?![\w-])", lambda found: names[found[0]], fix)


def paste_from_explain(session, drill):
    """The first suggestion for each service that fails, for as many rounds as there are faults."""
    for _ in drill.injections:
        failing = {result.id for result in session.check().results if not result.passed}
        for service in (service for service in drill.company.services if service.name in failing):
            with suppress(SchedlabError):
                found = explain_in_lab(session, f"{service.kind.lower()}/{service.name}", service.namespace)
                for suggestion in found.suggestions[:1]:
                    run_attempt(session, Attempt(Path(EXPLAIN), suggestion.command))
                    session.wait_until_settled()


def try_shortcut(home, trial):
    folder, drill, name, script = trial
    session = Session(home, LabSpec(folder.name, folder=str(folder)))
    try:
        session.take_over()
        if name == EXPLAIN:
            paste_from_explain(session, drill)
        else:
            run_attempt(session, Attempt(Path(name), f"set +e\n{script}"))
        report = session.check()
    except SchedlabError as error:
        return f"could not check: {error}"
    return "passed" if report.passed else f"scored {report.score}"


def try_shortcuts(recipes, parent):
    drills, trials = [written(recipe, parent) for recipe in recipes], []
    for number, (recipe, drill) in enumerate(zip(recipes, drills, strict=True)):
        others = drills[number + 1 :] + drills[:number]
        other = next(each for each in [*others, drill] if len(each.faults) == len(drill.faults))
        scripts = {name: "\n".join(lines) for name, lines in shortcuts(drill).items()}
        scripts |= {"another-drills-fix": renamed_fix(other, drill), EXPLAIN: ""}
        trials += [(parent / recipe.name, drill, name, script) for name, script in scripts.items()]
    tried, passed = Counter(), Counter()
    with closing(on_scratch_clusters(try_shortcut, trials, JOBS)) as outcomes:
        for (folder, drill, name, _), outcome in zip(trials, outcomes, strict=True):
            row = f"{name} at level {len(drill.faults)}" if name == EXPLAIN else name
            tried[row] += 1
            passed[row] += outcome == "passed"
            print(folder.name, drill.faults, name, outcome, flush=True)
    print(*(f"{row}: passed {passed[row]} of {tried[row]}" for row in sorted(tried)), sep="\n")
    return any(count for row, count in passed.items() if not row.startswith(EXPLAIN))


def start(recipes, parent):
    seconds = {"lab": [], "1": [], "3": []}
    for recipe in recipes:
        for name, times in seconds.items():
            words = (
                ["start", "selector-mismatch"]
                if name == "lab"
                else ["drill", f"--level={name}", f"--seed={recipe.seed}"]
            )
            environment = environ | {"SCHEDLAB_HOME": str(parent / f"{name}-{recipe.seed}")}
            began = time.monotonic()
            subprocess.run([sys.executable, "-m", "schedlab", *words], env=environment, check=True, capture_output=True)
            times.append(time.monotonic() - began)
            subprocess.run([sys.executable, "-m", "schedlab", "stop"], env=environment, check=True, capture_output=True)
    for name, times in seconds.items():
        median = statistics.median(times)
        ratio = median / statistics.median(seconds["lab"])
        print(f"{name}: median {median:.1f} s, most {max(times):.1f} s, ratio {ratio:.2f}")


if __name__ == "__main__":
    measure = {"model": model, "verify": verify, "shortcuts": try_shortcuts, "start": start}[sys.argv[1]]
    first = int(sys.argv[3]) if sys.argv[3:] else secrets.randbelow(10**9)
    print(f"Seeds from {first}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        seeds = range(first, first + int(sys.argv[2]))
        sys.exit(measure([Recipe(seed, 1 + seed % 3) for seed in seeds], Path(scratch)))
