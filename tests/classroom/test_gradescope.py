"""The autograder's two scripts, in a copy of Gradescope's folders."""

import json
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
import yaml

from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from ..running import in_lab_shell, run, schedlab
from .handing_in import LAB, LABEL_STEP, SELECTOR_STEP, journal
from .test_three_weeks import broken_programs

SPY = """
import os
seen = []
for folder in ("source/course", "results"):
    try:
        seen += os.listdir(os.path.join(%r, folder))
    except PermissionError:
        pass
raise RuntimeError(f"uid {os.getuid()} saw {seen}")
"""


@pytest.fixture
def root():
    """Like /autograder, other accounts can reach it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def pack(course, assignment, root, *options):
    said = schedlab("autograder", course, "--assignment", assignment, "-o", course / "a.zip", *options).stdout
    shutil.rmtree(root / "source/course", ignore_errors=True)
    with zipfile.ZipFile(course / "a.zip") as archive:
        archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    assert not (course / "a.zip").stat().st_mode & 0o077
    return said


def results(root, email, files, expect=0, **options):
    """What Gradescope reads, or else what it shows the instructor."""
    shutil.rmtree(root / "submission", ignore_errors=True)
    for name, content in files.items():
        (root / "submission" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "submission" / name).write_text(content)
    users = [{"email": email, "id": 1, "name": "A Student", "sid": None}]
    (root / "submission_metadata.json").write_text(json.dumps({"created_at": "2026-11-19 10:00:00", "users": users}))
    done = run(["bash", "run_autograder"], cwd=root, expect=expect, **options)
    assert (root / "results/results.json").exists() == (expect == 0)
    return done.stderr if expect else json.loads((root / "results/results.json").read_text())


@pytest.mark.install
@pytest.mark.timeout(900)
def test_the_autograder_gives_the_whole_score_or_none(own_home, root, tmp_path):
    if os.geteuid():
        pytest.skip("Gradescope runs it as root, and only root can run code under another account.")
    course, stricter = tmp_path / "k8s", shutil.copytree(find_lab(LAB), tmp_path / "stricter")
    scenario = yaml.safe_load((stricter / "scenario.yaml").read_text())
    scenario["goals"][1]["hidden-checks"] = [{"check": "node-labels", "nodes": ["node-02"], "label": "unreleased"}]
    (stricter / "scenario.yaml").write_text(yaml.safe_dump(scenario))
    schedlab("assign", "fix-the-source", "--name=ps1", "--course", course)
    schedlab("assign", stricter, "--name=ps2", "--course", course, "--ask-id")
    (tmp_path / "roster.csv").write_text("SID,Email\n1,ann@uni.example\n2,dee@uni.example\n")

    assert "does not ask students for their id" in pack(course, "ps1", root, "--roster", tmp_path / "roster.csv")
    # Gradescope's Python is the system's, which every account can run. CI's pinned versions may need a newer one.
    environment = {name: value for name, value in os.environ.items() if name != "PIP_CONSTRAINT"}
    run(["bash", root / "source/setup.sh"], env=environment | {"PATH": f"/usr/bin:{os.environ['PATH']}"})
    fetched = shutil.copytree(course / "source/ps1", tmp_path / "ps1")
    schedlab("start", fetched / "labs/task-1", "--student", "macbook")
    whole = load_scenario(course / "schedlab-answers/ps1/task-1", seed_for("macbook", "ps1", "task-1"))
    in_lab_shell(whole.fixes()[0].text, cwd=fetched)
    schedlab("check")
    schedlab("stop")
    work = json.loads((fetched / "task-1.journal.json").read_text())
    assert results(root, "ann@uni.example", {"work.json": json.dumps(work)})["score"] == 100

    [program] = [name for name in work["files"] if name.endswith(".py")]
    spying = work | {"seen": None, "files": work["files"] | {program: SPY % str(root)}}
    spied = results(root, "ann@uni.example", {"work.json": json.dumps(spying)})
    assert spied["score"] == 60 and "uid 65534 saw []" in spied["tests"][0]["output"]
    broken = broken_programs(tmp_path / "broken")
    assert "Could not grade" in results(root, "ann@uni.example", {"work.json": json.dumps(work)}, 2, env=broken)
    classmates = json.dumps(work | {"student": "ann", "seed": seed_for("ann", "ps1", "task-1")})
    forged = {
        "submission/work.json": classmates,
        "submission_metadata.json": '{"users": [{"email": "ann@uni.example"}]}',
    }
    assert "recorded by ann" in results(root, "dee@uni.example", forged, 2)
    picture = results(root, "dee@uni.example", {"proof.png": "PNG"})
    assert picture["score"] == 0 and "it is a picture" in picture["output"]

    assert "does not ask" not in pack(course, "ps2", root)
    anns, strangers = (
        {"work.json": journal(LABEL_STEP, SELECTOR_STEP, student=student, assignment="ps2", lab="task-1")}
        for student in ("ann", "macbook")
    )
    hidden = results(root, "ann@uni.example", anns)
    shown = [test for test in hidden["tests"] if test.get("visibility") != "after_published"]
    assert hidden["score"] == 70 and "unreleased" in json.dumps(hidden)
    assert shown and not any(word in json.dumps([shown, hidden["output"]]) for word in ("unreleased", "70"))
    assert "recorded by macbook" in results(root, "ann@uni.example", strangers, 2)
