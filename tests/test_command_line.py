import json
import shutil
import sys

import pytest

from schedlab.scenario.catalog import find_lab

from .running import FIX, in_lab_shell, run, schedlab


def status_in_list(name):
    return next(lab["status"] for lab in json.loads(schedlab("list", "--json").stdout) if lab["name"] == name)


@pytest.mark.journey
def test_a_whole_lab_in_a_plain_terminal(own_home):
    assert status_in_list("selector-mismatch") == "new"
    assert "All 3 replicas of payments-api are ready" in schedlab("start", "selector-mismatch").stdout
    assert in_lab_shell("k get pods -n payments-prod --no-headers").stdout.count("Pending") == 3
    assert "Pending" in schedlab("status").stdout

    report = json.loads(schedlab("check", "--json", expect=1).stdout)
    assert [report[key] for key in ("lab", "passed", "score", "max_score")] == ["selector-mismatch", False, 0, 100]
    assert all(check["message"] for check in report["checks"] if not check["passed"])
    assert "Hint 1 of 3" in schedlab("hint").stdout
    assert "Hint 2 of 3" in schedlab("hint").stdout

    in_lab_shell(FIX)
    assert "Resumed" in schedlab("start", "selector-mismatch").stdout
    assert "Passed: 100 of 100 points" in schedlab("check").stdout
    assert "kubectl label node" in schedlab("solution").stdout
    assert "runs selector-mismatch and answers" in schedlab("doctor").stdout

    schedlab("reset")
    assert "Not yet: 0 of 100" in schedlab("check", expect=1).stdout
    schedlab("stop")
    assert status_in_list("selector-mismatch") == "passed"
    assert "schedlab start selector-mismatch" in schedlab("check", expect=2).stderr
    assert "No lab is running" in in_lab_shell("kubectl get nodes", expect=1).stderr


def test_a_playground_has_the_chosen_shape_and_its_nodes_can_fail(home):
    schedlab("playground", "--nodes", 4, "--zones", 2)
    assert in_lab_shell("kubectl get nodes -l topology.kubernetes.io/zone=zone-b -o name").stdout.split() == [
        "node/node-02",
        "node/node-04",
    ]
    assert "no goals" in schedlab("check", expect=2).stderr
    schedlab("fail-node", "node-03")
    assert in_lab_shell("kubectl get node node-03 --no-headers").stdout.split()[1] == "NotReady"
    schedlab("restore-node", "node-03")
    assert in_lab_shell("kubectl get node node-03 --no-headers").stdout.split()[1] == "Ready"


@pytest.mark.parametrize("command", ["check", "hint", "solution", "reset", "status", "fail-node node-01", "explain x"])
def test_with_no_lab_a_command_says_how_to_start_one(own_home, command):
    assert "schedlab start LAB" in schedlab(*command.split(), expect=2).stderr


def test_could_not_check_is_never_a_score(own_home):
    report = json.loads(schedlab("check", "--json", expect=2).stdout)
    assert (report["outcome"], report["passed"], report["score"]) == ("could-not-check", False, None)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["start", "selecter-mismach"], "Did you mean selector-mismatch?"),
        (["start", "toleration"], "Did you mean missing-toleration?"),
        (["start", ""], "schedlab list"),
        (["start", "asg-limit", "--cluster", "minikube"], "Choose sim (the simulator) or kind"),
        (["playground", "--nodes", "100000"], "from 1 to 199"),
        (["playground", "--nodes", "2", "--zones", "3"], "from 0 to 2 zones"),
    ],
)
def test_a_mistake_gets_advice_and_starts_nothing(own_home, arguments, advice):
    assert advice in schedlab(*arguments, expect=2).stderr
    assert not (own_home.folder / "sim").exists()


def test_a_faulty_scenario_gets_its_file_and_field(own_home, tmp_path):
    folder = shutil.copytree(find_lab("selector-mismatch"), tmp_path / "mine")
    scenario = folder / "scenario.yaml"
    scenario.write_text(scenario.read_text().replace("points: 40", "pionts: 40"))
    message = schedlab("start", folder, expect=2).stderr
    assert "scenario.yaml" in message and "pionts" in message and "points" in message


@pytest.mark.parametrize(("content", "cause"), [('{"format": 1, "labs"', "is damaged"), ('{"format": 9}', "newer")])
def test_progress_that_cannot_be_read_is_left_as_it_is(own_home, content, cause):
    own_home.create()
    (own_home.folder / "progress.json").write_text(content)
    assert cause in schedlab("start", "selector-mismatch", expect=2).stderr
    assert (own_home.folder / "progress.json").read_text() == content


def test_listing_imports_nothing_heavy(own_home):
    imported = run([sys.executable, "-X", "importtime", "-m", "schedlab", "list"]).stderr
    modules = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "typer" in modules and not modules & {"kubernetes", "schedlab_grader", "aiohttp", "jinja2"}
