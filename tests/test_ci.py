"""What CI chooses to run, and its constraints file."""

import re
import sys
import tomllib

import pytest

from schedlab_clusters.backends import open_cluster

from . import turns
from .manual import ROOT
from .running import run, schedlab
from .tiers import SECOND_TIER

LABS = [f"{number:02}-lab" for number in range(66)]


@pytest.mark.parametrize("changed", [[], LABS[5:6], LABS[45:], LABS], ids=["none", "one", "many", "all"])
@pytest.mark.parametrize("count", [1, 2, 3, 8])
def test_a_run_has_a_fixed_number_and_everything_gets_its_turn(count, changed):
    runs = [turns.in_turn(LABS, count, turn, changed) for turn in range(2 * len(LABS))]
    assert {len(set(chosen)) for chosen in runs} == {count}
    assert {lab for chosen in runs for lab in chosen} == set(LABS)
    assert all(len(set(chosen) & set(changed)) >= min(count // 2, len(changed)) for chosen in runs)
    assert turns.in_turn(LABS, count, turns.EVERYTHING, changed) == LABS


def test_every_changed_lab_is_verified_and_no_lab_twice():
    depths = turns.labs_by_depth(LABS, 7, LABS[45:])
    assert len(depths["replay"]) == turns.LABS_TO_REPLAY and set(depths["replay"]).isdisjoint(depths["quick"])
    assert set(LABS[45:]) <= {*depths["replay"], *depths["quick"]}


def test_a_test_in_no_group_never_waits_and_a_changed_labs_notebook_goes_first(monkeypatch):
    monkeypatch.setattr(turns, "changed_labs", lambda: {"50-lab-50"})
    notebooks = [f"tests/test_notebooks.py::test_it[lab-{number}]" for number in range(66)]
    waiting = turns.waiting_tests([*notebooks, "tests/test_new.py::test_it"], 0)
    assert (
        waiting < set(notebooks)
        and len(waiting) == 66 - turns.group_of(notebooks[0])[0]
        and notebooks[50] not in waiting
    )


def test_a_lab_has_changed_if_the_last_day_touched_it_or_it_differs_from_the_base(tmp_path, monkeypatch):
    def commit(day, *labs):
        for lab in labs:
            (tmp_path / "labs" / lab).mkdir(parents=True, exist_ok=True)
            (tmp_path / "labs" / lab / "scenario.yaml").write_text(str(day))
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2026-01-{day:02}T12:00:00Z")
        identity = "-c user.name=test -c user.email=test@example.test"
        run(["sh", "-c", f"git init -q && git add . && git {identity} commit -qm Change"], cwd=tmp_path)

    def verified():
        command = [sys.executable, turns.__file__]
        return {
            lab for depth in ("replay", "quick") for lab in run([*command, depth, "0"], cwd=tmp_path).stdout.split()
        }

    monkeypatch.delenv("CI_BASE", raising=False)
    commit(1, *LABS)
    assert verified() == set(LABS)
    commit(3, "30-lab")
    commit(5, "40-lab")
    assert verified() & {"30-lab", "40-lab"} == {"40-lab"}
    monkeypatch.setenv("CI_BASE", "HEAD~2")
    assert verified() >= {"30-lab", "40-lab"}


@pytest.mark.parametrize("beginning", [*SECOND_TIER, *(each for _, *beginnings in turns.GROUPS for each in beginnings)])
def test_the_tiers_and_turns_name_tests_that_exist(beginning):
    path, _, function = beginning.partition("::")
    assert (ROOT / path).exists()
    assert not function or f"def {function}" in (ROOT / path).read_text()


def test_a_test_of_the_first_tier_cannot_start_a_cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_HOME", str(tmp_path))
    with pytest.raises(AssertionError, match=r"pytest\.mark\.cluster"):
        open_cluster("sim", tmp_path).start(lambda done, total: None)
    assert "pytest.mark.cluster" in schedlab("playground", expect=2).stderr


def test_the_constraints_name_every_dependency_with_a_version_and_no_url():
    lines = [line for line in (ROOT / ".ci/constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []

    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + [each for extra in project["optional-dependencies"].values() for each in extra]
    assert set(map(name, wanted)) - set(map(name, lines)) == {"schedlab"}
