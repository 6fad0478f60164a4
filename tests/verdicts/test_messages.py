"""No check of any lab, drill or exam task shows a learner JSONPath or a regular expression."""

import re

import pytest
import yaml

from schedlab.drills.company.checks import goals_of, guards_of
from schedlab.drills.tasks import TASKS
from schedlab.drills.tasks.writing import task_files
from schedlab.scenario.loading import load_scenario
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Goal, Guard

from ..drills.drawing import company_number
from .record import LABS

SYNTAX = re.compile(r"\[[?*'\d.]|@\.|\$[.\[]|\w\.\.\w|\.\*|\)\?|match\(|search\(|jsonpath", re.IGNORECASE)


def checks_in(goals, guards):
    requirements = [*map(Goal.model_validate, goals), *map(Guard.model_validate, guards)]
    return [check for each in requirements for check in each.all_checks]


def paths_of(check):
    return check.equal if check.check in ("fields", "quantities") else ()


def of_labs():
    return [check for folder in LABS.values() for check in load_scenario(folder).graded_checks]


def of_drills():
    return [check for each in map(company_number, range(60)) for check in checks_in(goals_of(each), guards_of(each))]


def of_tasks():
    tasks = (yaml.load(task_files(kind, 1)["scenario.yaml"], yaml.CSafeLoader) for kind in TASKS)
    return [check for task in tasks for check in checks_in(task["goals"], task["guards"])]


@pytest.mark.parametrize("checks", [of_labs, of_drills, of_tasks])
def test_each_path_in_use_fails_in_plain_words(checks):
    messages = []
    for check in checks():
        for path in paths_of(check):
            ref = check.object
            bare = {"kind": ref.kind, "metadata": {"name": ref.name, "namespace": ref.namespace}, "spec": {}}
            snapshot = Snapshot(time=0, objects=[bare])
            messages.append(check.model_copy(update={"equal": {path: "1"}}).run(snapshot, snapshot).message)
    assert messages and all("wanted" in message for message in messages)
    assert not list(filter(SYNTAX.search, messages))


def test_the_pattern_finds_the_paths_in_use():
    paths = {path for check in of_drills() for path in paths_of(check) if "[" in path}
    assert paths and all(map(SYNTAX.search, paths))
