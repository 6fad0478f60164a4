"""What `drill` picks, and what `list` shows, after some history."""

import json
import random
import time
from collections import Counter
from functools import cache, partial

import pytest

from clusters.tests.sim.rig import eventually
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
from schedlab.session_factory import drill_session

from ..running import in_lab_shell, schedlab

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
    seen = {"score": 40, "checks": {"goal-of-request-unit": True, "goal-of-zone-label": False}}
    (folder / f"{recipe.name}.journal.json").write_text(json.dumps({"seen": seen, "steps": [{"time": time.time()}]}))
    assert outcomes(home) == {"request-unit": Outcome.FOUND, "zone-label": Outcome.MISSED}


def test_a_drill_that_was_only_opened_does_not_count_and_is_the_one_to_resume(home):
    recipe = drilled(home, "request-unit", attempts=1)
    assert outcomes(home) == {} and unfinished_drill(home, None, None) == recipe
    assert unfinished_drill(home, None, 2) is None and unfinished_drill(home, "taints", None) is None
    did(home, recipe.name, hints=3, saw_solution=True)
    assert unfinished_drill(home, None, None) == recipe
    did(home, recipe.name, passed=True)
    assert unfinished_drill(home, None, None) is None


@pytest.fixture
def a_day_passes(monkeypatch):
    def wait():
        later = time.time() + DAY
        monkeypatch.setattr(time, "time", lambda: later)

    return wait


def history(home):
    progress = read_progress(home)
    return reviews_of(home, progress, []), next_level(home, progress)


@pytest.mark.parametrize(
    "earlier",
    [{}, {"best_score": 40}, {"hints": 1}, {"saw_solution": True}, {"passed": True}, {"passed": True, "hints": 2}],
    ids=str,
)
def test_going_back_to_a_lab_or_a_drill_changes_no_result(home, a_day_passes, earlier):
    did(home, "missing-toleration", **earlier)
    older = drilled(home, "toleration-missing", **earlier)
    for _ in range(3):
        a_day_passes()
        drilled(home, "toleration-missing", passed=True)
    before = history(home)
    for name in ("missing-toleration", older.name):
        for visit in ({}, {"attempts": 2}, {"best_score": 60}):
            a_day_passes()
            did(home, name, **visit)
            assert history(home) == before


@pytest.mark.parametrize("earlier", [{}, {"hints": 1}, {"saw_solution": True}], ids=str)
def test_passing_an_older_lab_does_not_lower_what_a_drill_has_shown(home, a_day_passes, earlier):
    did(home, "missing-toleration", **earlier)
    a_day_passes()
    drilled(home, "toleration-missing", passed=True)
    a_day_passes()
    did(home, "missing-toleration", passed=True)
    memory = memories_of(history(home)[0], time.time())["toleration-missing"]
    assert memory.outcome is Outcome.FOUND and not memory.is_due


@pytest.mark.parametrize("help_taken", [{"hints": 1}, {"saw_solution": True}], ids=str)
def test_help_counts_only_before_the_pass(home, a_day_passes, help_taken):
    recipe = drilled(home, "toleration-missing", passed=True)
    before = history(home)
    a_day_passes()
    did(home, recipe.name, **help_taken)
    assert history(home) == before
    did(home, "missing-toleration", **help_taken)
    assert outcomes(home) == {"toleration-missing": Outcome.MISSED}


def test_progress_in_the_first_format_keeps_its_results_and_their_times(home):
    stored = {"missing-toleration": {"passed": True, "hints": 1, "last_seen": 1000}, "asg-limit": {"last_seen": 2000}}
    (home.folder / "progress.json").write_text(json.dumps({"format": 1, "labs": stored}))
    for name in stored:
        assert history(home)[0] == [Review(1000, "toleration-missing", Outcome.HELPED)]
        did(home, name)


@pytest.mark.slow
def test_only_work_on_a_running_drill_changes_its_result(home):
    (session := drill_session(home, Recipe(7, 1), None)).start()
    session.check()
    assert outcomes(home) == {}
    in_lab_shell("kubectl create configmap my-notes")
    eventually(lambda: outcomes(home))
    missed = history(home)
    assert [review.outcome for review in missed[0]] == [Outcome.MISSED]
    for visit in (session.reset, session.check, partial(session.reset, undo=True), session.start):
        visit()
        assert history(home) == missed
    in_lab_shell(session.scenario.fixes()[0].text)
    assert session.check().passed
    found = history(home)
    assert [review.outcome for review in found[0]] == [Outcome.FOUND]
    for visit in (session.solution, session.reset, session.check):
        visit()
        assert history(home) == found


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
