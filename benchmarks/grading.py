"""Grades one class with `schedlab grade` and with `nbgrader autograde`.

Arguments: the number of students, and how many of them nbgrader grades. It takes them one after another.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from schedlab.authoring.verify import run_attempt
from schedlab.home import Home
from schedlab.runner.scratch import scratch_home
from schedlab.scenario.loading import load_scenario
from schedlab.scenario.variants import Variant
from schedlab.session.spec import seed_for
from schedlab.session_factory import lab_session

LAB = "selector-mismatch"
SCHEDLAB, NBGRADER = [sys.executable, "-m", "schedlab"], [sys.executable, "-m", "nbgrader"]


def recorded_fix(home: Home) -> list[object]:
    session = lab_session(home, LAB, 0, "sim")
    session.start()
    run_attempt(session, session.scenario.fixes()[0])
    session.check()
    return list(json.loads(session.work_dir.journal.read_bytes())["steps"])


def make_class(course: Path, size: int) -> None:
    """Everyone hands in the first fix, in the words of their own variant."""
    assign = [*SCHEDLAB, "assign", LAB, "--name=ps1", f"--course={course}", "--show-names"]
    subprocess.run(assign, check=True, capture_output=True)
    subprocess.run([*NBGRADER, "generate_assignment", "ps1"], cwd=course, check=True, capture_output=True)
    with scratch_home() as home:
        # A pod's name holds a hash of its template, which differs by variant, so placements cannot be carried over.
        steps = [step for step in recorded_fix(home) if isinstance(step, dict) and "by" not in step]
    for student in (f"s{number:03}" for number in range(size)):
        folder, seed = (
            shutil.copytree(course / "release/ps1", course / f"submitted/{student}/ps1"),
            seed_for(student, "ps1", LAB),
        )
        variant: Variant = load_scenario(folder / "labs" / LAB, seed).variant
        head = {"format": 1, "lab": LAB, "seed": seed, "student": student, "assignment": "ps1"}
        (folder / f"{LAB}.journal.json").write_text(json.dumps(head | {"steps": variant.data(steps)}))


def megabytes_of(command: int, scratch: Path) -> float:
    """The command, and the clusters that work in its temporary folder."""
    processes = psutil.process_iter(["pid", "cwd", "memory_info"])
    own = [p.info for p in processes if p.info["pid"] == command or (p.info["cwd"] or "").startswith(str(scratch))]
    return float(sum(info["memory_info"].rss for info in own if info["memory_info"]) / 1e6)


def measure(command: list[str], course: Path, size: int) -> None:
    scratch, memory, began = Path(tempfile.mkdtemp(dir=course.parent)), [], time.perf_counter()
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        command, cwd=course, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None:
            memory.append(megabytes_of(run.pid, scratch))
            time.sleep(1)
    taken, quarter = time.perf_counter() - began, len(memory) // 4 + 1
    peaks = " ".join(f"{max(memory[start : start + quarter]):.0f}" for start in range(0, len(memory), quarter))
    print(
        f"{' '.join(command[2:4])}: {taken:.0f} s, {taken / size:.2f} s each. Peak MB by quarter: {peaks}", flush=True
    )


if __name__ == "__main__":
    students = int(sys.argv[1]) if sys.argv[1:] else 100
    sample = int(sys.argv[2]) if sys.argv[2:] else students
    with tempfile.TemporaryDirectory(prefix="schedlab-benchmark-") as root:
        folder = Path(root, "course")
        make_class(folder, students)
        measure([*SCHEDLAB, "grade", "."], folder, students)
        print("Full marks:", (folder / "grades/gradebook.csv").read_text().count(",graded,100,"), flush=True)
        for left_out in sorted(folder.glob("submitted/*"))[sample:]:
            shutil.rmtree(left_out)
        measure([*NBGRADER, "autograde", "ps1"], folder, sample)
        subprocess.run([*NBGRADER, "export"], cwd=folder, check=True, capture_output=True)
        print("Full marks:", (folder / "grades.csv").read_text().count(",100.0,110.0"))
