"""An edit to a lab never changes what a journal is staged on, and corrected goals still reach it."""

import shutil

import pytest

from grader.tests.tables import table
from schedlab.scenario.archive import Archive
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.state import SessionState
from schedlab.session_factory import lab_session

from ..manual import ROOT

SEED = 5
VARIANTS = ("scenario.yaml", "[billing-api, ledger-api, orders-api]", "[carts-api]")
REPLICAS = ("manifests/payments.yaml", "replicas: 3", "replicas: 5")
POINTS = ("scenario.yaml", "points: 40", "points: 70")


@pytest.fixture
def lab(tmp_path):
    return shutil.copytree(find_lab("selector-mismatch"), tmp_path / "mine")


def edited(lab, file, old, new):
    text = (lab / file).read_text()
    assert old in text
    (lab / file).write_text(text.replace(old, new))
    return load_scenario(lab, SEED)


@table(
    "edit, parts",
    {
        "a title": (("scenario.yaml", "title: ", "title: New "), []),
        "a comment": (("manifests/payments.yaml", "replicas: 3", "replicas: 3  # three"), []),
        "a variant": (VARIANTS, ["variants"]),
        "a manifest": (REPLICAS, ["staging"]),
        "the points": (POINTS, ["goals"]),
    },
)
def test_which_part_of_the_revision_an_edit_changes(lab, edit, parts):
    before, after = load_scenario(lab).revision, edited(lab, *edit).revision
    assert [part for part in before._fields if getattr(before, part) != getattr(after, part)] == parts


def test_the_way_a_revision_is_made_never_changes():
    stored = ROOT / "tests/released/format-1/labs/every-field"
    assert str(load_scenario(stored).revision) == "32479328-dca280ea-b9a49f4c"


@table("edit, max_score", {"the variants": (VARIANTS, 130), "the manifests": (REPLICAS, 100)})
def test_earlier_work_keeps_its_staging_and_gets_the_newest_goals_written_for_it(lab, tmp_path, edit, max_score):
    archive, first = Archive(tmp_path / "kept"), load_scenario(lab, SEED)
    archive.keep(first)
    edited(lab, *edit)
    current = edited(lab, *POINTS)
    staged = archive.staged_as(current, first.revision, SEED)
    assert current.stage != first.stage == staged.stage and staged.variant == first.variant
    assert staged.max_score == max_score and staged.fixes()[0].text == first.fixes()[0].text
    assert archive.with_goals_of(current, staged, current.revision.goals).max_score == 130
    assert archive.with_goals_of(current, staged, first.revision.goals).goals == first.goals


def test_a_revision_that_was_not_kept_is_not_guessed(lab, tmp_path):
    first = load_scenario(lab, SEED)
    assert Archive(tmp_path / "kept").staged_as(edited(lab, *VARIANTS), first.revision, SEED) is None


def test_a_kernel_notices_that_a_terminal_has_staged_another_revision(home, lab):
    kernel = lab_session(home, str(lab), SEED, None)
    first = kernel.scenario
    SessionState(kernel.spec, revision=str(first.revision)).save_as_staged(home)
    second = edited(lab, *REPLICAS)
    assert kernel.use().scenario is first
    SessionState(kernel.spec, revision=str(second.revision)).save_as_staged(home)
    assert kernel.use().scenario.stage == second.stage != first.stage
