import json
import time
from collections import Counter
from pathlib import Path

import pytest

from clusters.tests.sim.rig import eventually
from schedlab.exam import pages, paper
from schedlab.exam.fresh_paper import draw_fresh
from schedlab.exam.state import Exam, Outcome, Task
from schedlab.home import Home
from schedlab.scenario.catalog import find_lab, list_labs
from schedlab.scenario.loading import load_scenario
from schedlab_clusters.controlplane.run_state import SIMULATOR, RunState

from .running import FIX, in_lab_shell, run, schedlab

MATERIAL = [lab for lab in list_labs() if lab.cka and lab.style != "tour"]


def test_the_tasks_follow_from_the_seed_and_cover_every_topic():
    first, again, other = (paper.draw(MATERIAL, 16, seed) for seed in (1, 1, 2))
    assert first == again and [task.lab for task in first] != [task.lab for task in other]
    assert len({task.lab for task in first}) == 16 and not {task.seed for task in first} & {task.seed for task in other}
    topics = Counter(task.topic for task in first)
    assert topics.keys() == {lab.topics[0] for lab in MATERIAL} and max(topics.values()) - min(topics.values()) <= 1
    assert "node groups" not in topics


@pytest.mark.parametrize(("score", "percent", "passed"), [(33, 66, True), (31, 65, False)])
def test_the_figure_shown_and_the_verdict_agree(score, percent, passed):
    tasks = [Task("a", "", "x", 1, 4, score=each, max_score=100) for each in (100, score)]
    exam = Exam(1, 0, "sim", 0, 0, tasks)
    assert (exam.percent(), exam.passed) == (percent, passed)


@pytest.mark.parametrize("command", ["next", "flag", "tasks", "finish", "task 1"])
def test_with_no_exam_a_command_says_how_to_begin_one(own_home, command):
    assert "schedlab exam" in schedlab("exam", *command.split(), expect=2).stderr


def test_next_takes_every_unseen_task_before_a_flagged_one():
    tasks = [Task("a", "", "x", 1, 4) for _ in range(4)]
    exam = Exam(1, 0, "sim", 0, 0, tasks, current=2)
    tasks[1].is_opened = tasks[2].is_opened = tasks[2].is_flagged = True
    order = []
    while (number := exam.next_task()) and number not in order:
        order.append(number)
        exam.current, tasks[number - 1].is_opened = number, True
    assert (order, number) == ([4, 1, 3], None)


@pytest.mark.slow
def test_an_exam_from_first_task_to_result(own_home):
    labs = ("selector-mismatch", "missing-toleration", "label-a-pool")
    opening = schedlab("exam", "--short", "--seed", 5, *(f"--lab={lab}" for lab in labs)).stdout
    assert (
        "3 tasks in 30 minutes" in opening
        and "Task 1 of 3" in opening
        and "not the whole exam" in " ".join(opening.split())
    )
    tasks = {task.lab: (number, task) for number, task in enumerate(Exam.latest(own_home).tasks, 1)}
    number, task = tasks["selector-mismatch"]
    label, patch = load_scenario(find_lab(task.lab), task.seed).variant.text(FIX).strip().split("\n", 1)

    seen = [opening, schedlab("exam", "task", number).stdout, schedlab("status").stdout]
    seen += [schedlab(command, expect=2).stderr for command in ("check", "hint", "solution")]
    assert "points." not in seen[2] and all("until its end" in refusal for refusal in seen[3:])
    assert not any(lab in text for lab in labs for text in [*seen, own_home.running_lab.read_text()])
    pod = in_lab_shell("kubectl get pods -A --field-selector status.phase=Pending --no-headers").stdout.split()[1]
    assert json.loads(schedlab("explain", pod, "--json").stdout)["suggestions"] == []

    in_lab_shell(label)
    in_lab_shell("kubectl config set-context --current --namespace=kube-public")
    handed_in = schedlab("submit", "-o", own_home.folder).stdout
    assert not any(lab in handed_in for lab in labs) and "points)" not in opening
    schedlab("exam", "flag")
    schedlab("exam", "task", tasks["missing-toleration"][0])
    assert "seen, flagged" in schedlab("exam", "tasks").stdout
    assert "in progress" in schedlab("exam", "--short", expect=2).stderr
    schedlab("stop")
    assert f"Task {number} of 3" in schedlab("exam", "task", number).stdout
    assert "namespace: kube-public" in in_lab_shell("kubectl config view").stdout
    in_lab_shell(patch)
    schedlab("submit", "-o", own_home.folder)

    end_the_time(own_home)
    assert "time is up" in in_lab_shell("kubectl get nodes", expect=1).stderr
    ending = schedlab("exam", expect=2).stdout
    assert "Time is up" in ending and "Not passed: 33%" in ending and "What was wrong" in ending
    result = json.loads(schedlab("exam", "result", "--json", expect=1).stdout)
    assert {task["lab"]: task["score"] for task in result["tasks"]} == dict(zip(labs, (100, 0, 0), strict=True))
    assert result["topics"] == {"taints and tolerations": 0, "choosing nodes": 50}
    assert set(result["practise"]) == set(labs[1:]) and result["tasks"][number - 1]["seconds"] > 0
    assert not (own_home.folder / "progress.json").exists()
    assert f"explain in task {number}." in " ".join(ending.split())
    assert [task["used_explain"] for task in result["tasks"]] == [n == number for n in (1, 2, 3)]
    missed = result["tasks"][tasks["missing-toleration"][0] - 1]["missed"]
    assert all(line.startswith("Missed: ") for line in missed) and "".join(missed).count("pods are ready") == 1
    for command in ("check", "hint", "solution", "status", "reset"):
        assert "exam is over" in schedlab(command, expect=2).stderr


def test_what_is_to_be_practised_opens_with_no_work_on_it(own_home):
    for seed in (0, 1, 2):
        (own_home.folder / f"work/roll-back-{seed}").mkdir(parents=True)
    exam = Exam(1, 0, "sim", 0, 0, [Task("roll-back", str(find_lab("roll-back")), "x", 1, 4)])
    assert pages.result_json(exam, own_home)["practise_commands"] == ["schedlab start roll-back --seed 3"]


def test_two_sittings_share_no_answer_and_a_seed_repeats_one(tmp_path):
    def answers(home, seed):
        tasks = draw_fresh(Home(tmp_path / home), 16, seed)
        assert len({task.topic for task in tasks}) == 6 and Counter(task.weight for task in tasks) == {4: 8, 6: 6, 8: 2}
        return [load_scenario(Path(task.folder)).fixes()[0].text for task in tasks]

    first = answers("a", 1)
    assert first == answers("b", 1) and not set(first) & set(answers("a", 2))


@pytest.mark.slow
@pytest.mark.parametrize("is_late", [False, True])
def test_a_manifest_file_counts_only_if_it_was_written_in_time(own_home, is_late):
    schedlab("exam", "--lab=static-pod", "--seed=1")
    exam = Exam.latest(own_home)
    fix = load_scenario(find_lab("static-pod"), exam.tasks[0].seed).fixes()[0].text
    in_lab_shell(fix.replace("static-pod-files", "task-1-files"), cwd=own_home.exams / "1/task-1")
    schedlab("submit", "-o", own_home.folder)
    exam.ends = int(time.time()) if not is_late else exam.began - 2
    exam.save(own_home)
    assert ("do not count" in schedlab("exam", "finish", expect=int(is_late)).stderr) == is_late
    assert Exam.latest(own_home).tasks[0].score == (0 if is_late else 100)


@pytest.mark.parametrize(
    ("scores", "outcome", "verdict"),
    [
        ((100, 0), Outcome.GRADED, "Not passed: 50%"),
        ((100, 0), Outcome.IN_DOUBT, "Not decided: between 50% and 100%"),
        ((100, 0), Outcome.NOT_GRADED, "Not decided: between 50% and 100%"),
        ((100, 40), Outcome.IN_DOUBT, "Passed: between 70% and 100%"),
        ((0, 0), Outcome.NOT_GRADED, "Not passed: between 0% and 50%"),
    ],
)
def test_an_uncertain_task_never_fails_a_candidate(tmp_path, scores, outcome, verdict):
    tasks = [Task("roll-back", str(find_lab("roll-back")), "x", 1, 4, score=each, max_score=100) for each in scores]
    tasks[1].outcome = outcome
    assert verdict in repr(pages.result(Exam(1, 0, "sim", 0, 0, tasks), Home(tmp_path)))


def fix_that_no_replay_repeats(home, task):
    """The simulator's own writes are in no journal."""
    label, patch = load_scenario(find_lab(task.lab), task.seed).variant.text(FIX).strip().split("\n", 1)
    return f"{label} --token={RunState.read(home.folder / 'sim/run').tokens[SIMULATOR]}\n{patch}"


def words(*commands, expect=0):
    return " ".join(schedlab(*commands, expect=expect).stdout.split())


def end_the_time(home):
    exam = Exam.latest(home)
    exam.ends = int(time.time())
    exam.save(home)
    home.exam_end.write_text(str(exam.ends))


@pytest.mark.slow
def test_a_replay_that_differs_is_flagged_and_a_failed_grading_is_tried_again(own_home):
    schedlab("exam", "--seed=5", "--lab=selector-mismatch", "--lab=label-a-pool")
    tasks = {task.lab: (number, task) for number, task in enumerate(Exam.latest(own_home).tasks, 1)}
    (number, task), other = tasks["selector-mismatch"], tasks["label-a-pool"][0]
    schedlab("exam", "task", number)
    in_lab_shell(fix_that_no_replay_repeats(own_home, task))
    # It has another name in each run.
    in_lab_shell("kubectl label -n kube-system endpointslice -l kubernetes.io/service-name=kube-dns mine=yes")
    schedlab("exam", "task", other)
    in_lab_shell("kubectl create configmap mine")
    schedlab("stop")
    journal = own_home.exams / f"{Exam.latest(own_home).number}/task-{other}/work.journal.json"
    saved = journal.read_text()
    journal.write_text("{")

    for page in (words("exam", "task", number), words("exam")):
        assert "did not come back exactly" in page and "Left out: " in page
        assert "100" not in page and " points" not in page
    ending = words("exam", "finish", expect=2)
    assert "Not decided" in ending and "could not be graded" in ending and "keeps the higher score" in ending

    journal.write_text(saved)
    result = json.loads(schedlab("exam", "result", "--json", expect=1).stdout)["tasks"]
    assert result[number - 1]["score"] == 100 and "Left out" in result[number - 1]["note"]
    assert (result[other - 1]["outcome"], result[other - 1]["note"]) == ("graded", "")


@pytest.mark.slow
@pytest.mark.parametrize("has_late_work", [False, True])
def test_at_the_end_the_live_cluster_is_graded_or_else_the_replay_is_in_doubt(own_home, has_late_work):
    schedlab("exam", "--seed=5", "--lab=selector-mismatch")
    in_lab_shell(fix_that_no_replay_repeats(own_home, Exam.latest(own_home).tasks[0]))
    schedlab("status")
    end_the_time(own_home)
    if has_late_work:
        eventually(lambda: time.time() > Exam.latest(own_home).ends + 1)
        kubectl = (own_home.tools / "kubectl-path").read_text().strip()
        run(
            [
                kubectl,
                f"--kubeconfig={own_home.kubeconfig}",
                f"--cache-dir={own_home.tools}",
                "create",
                "configmap",
                "late",
            ]
        )
    assert ("70 of 100 points, in doubt" if has_late_work else "Passed: 100%") in words("exam", "finish")
    exam = Exam.latest(own_home)
    assert '"late"' not in (own_home.exams / f"{exam.number}/task-1/work.journal.json").read_text()
