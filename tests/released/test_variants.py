"""A seed means the same lab and the same exam as it did in the release."""

import pytest

from schedlab.scenario.catalog import find_lab
from schedlab.session.spec import seed_for

from . import surface
from .stored import read

RELEASED = read("labs.json")
each_lab = pytest.mark.parametrize("name", RELEASED["labs"])
WHY = (
    "A journal stores only its seed, and its steps use the names that this seed gave. With other names, stored work no "
    "longer resumes, and work that was handed in scores 0. Adding, removing or moving one choice changes most seeds, "
    "and a new row changes all. Undo the edit. For other variants, add a lab under a new name."
)


@each_lab
def test_a_released_lab_keeps_its_variants_table(name):
    assert surface.variants_table(name) == RELEASED["labs"][name]["variants"], f"{name} has other variants. {WHY}"


@each_lab
def test_a_seed_swaps_the_same_words(name):
    lab = RELEASED["labs"][name]
    assert surface.swaps(name, 0) == {}
    for seed, picks in lab["picks"].items():
        released = dict(zip(lab["variants"], picks, strict=True))
        assert surface.swaps(name, int(seed)) == released, f"Seed {seed} of {name} gives other names. {WHY}"


@each_lab
def test_a_released_lab_keeps_its_folder_goals_and_guards(name):
    lab, now = RELEASED["labs"][name], surface.requirements(find_lab(name))
    assert find_lab(lab["folder"]) == find_lab(name), "Workspaces, session.json and commands name the lab's folder."
    why = "Gradebooks, boards and users' tests name these ids, and stored scores count these points."
    assert now["goals"].items() >= lab["goals"].items(), why
    assert set(now["guards"]) >= set(lab["guards"]), why


@pytest.mark.parametrize(("student", "assignment", "lab", "seed"), RELEASED["seed_for"])
def test_a_student_keeps_their_seed(student, assignment, lab, seed):
    assert seed_for(student, assignment, lab) == seed


def test_a_seed_draws_the_same_exam_from_the_released_labs():
    rows = [row for row in surface.listed() if row["name"] in RELEASED["exam_pool"]]
    assert {row["name"] for row in rows if row["cka"] and row["style"] != "tour"} == set(RELEASED["exam_pool"])
    for drawn in RELEASED["exams"]:
        assert surface.exam_paper(rows, drawn["count"], drawn["seed"]) == drawn["tasks"], (
            "`exam --seed` promises the same paper. It follows from the labs' names and levels, and from which labs "
            "share a first topic."
        )
