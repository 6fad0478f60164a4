"""A seed means the same lab and the same exam as it did in each release."""

import pytest

from schedlab.scenario.catalog import find_lab
from schedlab.session.spec import seed_for

from . import surface
from .stored import RELEASES, each_release, each_stored

each_lab = each_stored("labs.json", "labs")
SEEDS = [entry for release in RELEASES for entry in release.read("labs.json")["seed_for"]]
WHY = (
    "A journal stores only its seed, and its steps use the names that this seed gave. With other names, stored work no "
    "longer resumes, and work that was handed in scores 0. Adding, removing or moving one choice changes most seeds, "
    "and a new row changes all. Undo the edit. For other variants, add a lab under a new name."
)


@each_lab
def test_a_released_lab_keeps_its_variants_table(name, released):
    assert surface.variants_table(name) == released["variants"], f"{name} has other variants. {WHY}"


@each_lab
def test_a_seed_swaps_the_same_words(name, released):
    assert surface.swaps(name, 0) == {}
    for seed, picks in released["picks"].items():
        swaps = dict(zip(released["variants"], picks, strict=True))
        assert surface.swaps(name, int(seed)) == swaps, f"Seed {seed} of {name} gives other names. {WHY}"


@each_lab
def test_a_released_lab_keeps_its_folder_goals_and_guards(name, released):
    now = surface.requirements(find_lab(name))
    assert find_lab(released["folder"]) == find_lab(name), "Workspaces, session.json and commands name the folder."
    why = "Gradebooks, boards and users' tests name these ids, and stored scores count these points."
    assert now["goals"].items() >= released["goals"].items(), why
    assert set(now["guards"]) >= set(released["guards"]), why


@pytest.mark.parametrize(("student", "assignment", "lab", "seed"), SEEDS)
def test_a_student_keeps_their_seed(student, assignment, lab, seed):
    assert seed_for(student, assignment, lab) == seed


@each_release
def test_a_seed_draws_the_same_exam_from_the_released_labs(release):
    released = release.read("labs.json")
    rows = [row for row in surface.listed() if row["name"] in released["exam_pool"]]
    assert {row["name"] for row in rows if row["cka"] and row["style"] != "tour"} == set(released["exam_pool"])
    for drawn in released["exams"]:
        assert surface.exam_paper(rows, drawn["count"], drawn["seed"]) == drawn["tasks"], (
            "`exam --seed` promises the same paper. It follows from the labs' names and levels, and from which labs "
            "share a first topic."
        )
