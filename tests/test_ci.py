"""CI's choice of labs, and its constraints file."""

import re
import shutil
import sys
import tomllib

from .manual import ROOT
from .running import run

LABS = [f"{number:02}-lab" for number in range(9)]
DEPTHS = ("replay", "quick")


def test_every_lab_has_its_turn_and_a_changed_one_is_always_chosen(tmp_path, monkeypatch):
    monkeypatch.delenv("CI_BASE", raising=False)
    script = shutil.copy(ROOT / ".ci/labs_to_verify.py", tmp_path)

    def commit(day, *files):
        for file in files:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(str(day))
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2026-01-{day:02}T12:00:00Z")
        identity = "-c user.name=test -c user.email=test@example.test"
        run(["sh", "-c", f"git init -q && git add . && git {identity} commit -qm Change"], cwd=tmp_path)
        replay, quick = (run([sys.executable, script, depth], cwd=tmp_path).stdout.split() for depth in DEPTHS)
        assert quick and set(replay).isdisjoint(quick)
        return replay, quick

    replay, quick = commit(1, *(f"labs/{lab}/scenario.yaml" for lab in LABS))
    assert len(replay) == 1 and sorted(replay + quick) == LABS, "too many to replay them all"
    turns = [commit(day, "README.md", "labs/00-lab/lab.ipynb")[0] for day in range(3, 19, 2)]
    assert sorted(lab for turn in turns for lab in turn) == LABS
    assert all("00-lab" in commit(day, "labs/00-lab/fixes/1.sh")[0] for day in (19, 21, 23, 25))


def test_the_constraints_name_every_dependency_with_a_version_and_no_url():
    lines = [line for line in (ROOT / ".ci/constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []

    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + [each for extra in project["optional-dependencies"].values() for each in extra]
    assert set(map(name, wanted)) - set(map(name, lines)) == {"schedlab"}
