"""What `drill` picks, and what `list` shows, after some history."""

import json
import random
import time
from collections import Counter
from functools import cache

import pytest

from schedlab import labs
from schedlab.drills.faults import FAULTS
from schedlab.drills.origin import Origin
from schedlab.drills.recipe import Recipe
from schedlab.drills.topics import MAINTENANCE, RESOURCES, TAINTS
from schedlab.exam.state import USED_EXPLAIN, Exam, Task
from schedlab.practice import choosing
from schedlab.practice.choosing import choose_recipe, next_level, unfinished_drill
from schedlab.practice.mastery import memories_of
from schedlab.practice.reviews import Outcome, Review, finished_exams, reviews_of
from schedlab.session.progress import read_progress, updating

from ..running import schedlab

DAY = 86400


@pytest.fixture(autouse=True, scope="module")
def labs_are_read_once():
    """A command chooses one drill, and these tests choose hundreds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choosing, "list_labs", cache(choosing.list_labs))
        yield


@pytest.fixture
def home(own_home):
    own_home.create()
    return own_home


def did(home, name, **outcome):
    with updating(home, name) as entry:
        vars(entry).update(outcome)


def kept(home, name, origin):
    (folder := home.drills / name).mkdir(parents=True)
    for file, text in origin.as_file().items():
        (folder / file).write_text(text)
    return folder


def drilled(home, *faults, **outcome):
    recipe = Recipe(len(read_progress(home)), len(faults))
    kept(home, recipe.name, Origin(recipe.seed, recipe.level, "", {fault: [f"goal-of-{fault}"] for fault in faults}))
    did(home, recipe.name, **outcome)
    return recipe


def outcomes(home):
    return {review.cause: review.outcome for review in reviews_of(home, read_progress(home), finished_exams(home))}


def picks(home, topic=None, level=None):
    chance = random.Random(0)
    return [choose_recipe(home, topic, level, None, chance).faults() for _ in range(30)]


def test_only_studied_topics_are_drawn(home):
    did(home, "missing-toleration", passed=True)
    did(home, "drain-blocked", attempts=1)
    drawn = picks(home, level=2)
    assert {fault.topic for faults in drawn for fault in faults} == {TAINTS}
    assert len({faults[0].name for faults in drawn}) > 4


def test_a_topic_that_is_asked_for_need_not_have_been_studied(home):
    assert {faults[0].topic for faults in picks(home, "maintenance")} == {MAINTENANCE}


@pytest.mark.parametrize("trouble", [{"saw_solution": True}, {"hints": 2, "passed": True}, {"hints": 1}])
def test_a_cause_that_gave_trouble_comes_back_until_it_is_found(home, trouble):
    drilled(home, "request-unit", passed=True)
    drilled(home, "limit-range", **trouble)
    drawn = Counter(faults[0].name for faults in picks(home))
    assert 15 < drawn["limit-range"] < 30 and not drawn["request-unit"]
    drilled(home, "limit-range", passed=True)
    assert not any(faults[0].name == "limit-range" for faults in picks(home))


def test_a_found_cause_is_due_again_later_and_each_success_puts_that_further_off():
    def first_day_due(*days):
        reviews = [Review(day * DAY, "request-unit", Outcome.FOUND) for day in days]
        return next(n for n in range(999) if memories_of(reviews, (days[-1] + n) * DAY)["request-unit"].is_due)

    assert 0 < first_day_due(1) < first_day_due(1, 4) < first_day_due(1, 4, 20)


def test_of_a_drill_that_was_half_done_only_the_open_cause_is_missed(home):
    recipe = drilled(home, "request-unit", "zone-label", best_score=40)
    (folder := home.folder / "work" / f"{recipe.name}-0").mkdir(parents=True)
    seen = {"checks": {"goal-of-request-unit": True, "goal-of-zone-label": False}}
    (folder / f"{recipe.name}.journal.json").write_text(json.dumps({"seen": seen, "steps": []}))
    assert outcomes(home) == {"request-unit": Outcome.FOUND, "zone-label": Outcome.MISSED}


def test_a_drill_that_was_only_opened_does_not_count_and_is_the_one_to_resume(home):
    recipe = drilled(home, "request-unit", attempts=1)
    assert outcomes(home) == {} and unfinished_drill(home, None, None) == recipe
    assert unfinished_drill(home, None, 2) is None and unfinished_drill(home, "taints", None) is None
    did(home, recipe.name, passed=True)
    assert unfinished_drill(home, None, None) is None


def test_the_level_rises_after_three_unaided_passes_and_falls_after_two_misses(home):
    levels = []
    for faults, outcome in [(1, {"passed": True})] * 3 + [(2, {"saw_solution": True})] * 2:
        drilled(home, *list(FAULTS)[:faults], **outcome)
        levels.append(next_level(home, read_progress(home)))
    assert levels == [1, 1, 2, 2, 1]


def test_labs_drills_and_exams_all_show_in_the_list(home):
    assert "Mastery" not in repr(labs())
    did(home, "missing-toleration", passed=True)
    drilled(home, "cordon-left-on", passed=True)
    tasks = [
        Task(name, str(kept(home, name, Origin(1, 1, RESOURCES, {fault: ["web"]}))), RESOURCES, 0, 6, True, score=score)
        for name, fault, score in (("exam-a", "request-unit", 0), ("exam-b", "limit-range", 1))
    ]
    exam = Exam(1, 0, "sim", int(time.time()) - 60, int(time.time()), tasks, is_over=True)
    exam.save(home)
    (home.exams / "1/task-2").mkdir()
    (home.exams / "1/task-2" / USED_EXPLAIN).touch()
    assert outcomes(home) == {
        "toleration-missing": Outcome.TAUGHT,
        "cordon-left-on": Outcome.FOUND,
        "request-unit": Outcome.MISSED,
        "limit-range": Outcome.HELPED,
    }
    block = " ".join(schedlab("list").stdout.partition("Mastery")[2].split())
    kinds = Counter(fault.topic for fault in FAULTS.values())
    one_found, one_helped = round(100 / kinds[MAINTENANCE]), round(50 / kinds[RESOURCES])
    assert f"maintenance and recovery █░░░░░░░░░ {one_found}%" in block and f"{one_helped}% 2 due" in block
    assert "Exams: 50% on" in block
    assert "node groups ░░░░░░░░░░ 0% not studied yet" in block and "2 causes are due" in block
    assert f'aria-label="maintenance and recovery" aria-valuenow="{one_found}"' in labs()._repr_html_()
    assert len(json.loads(schedlab("list", "--json").stdout)) == len(labs().to_json())
