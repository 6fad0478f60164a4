"""What the candidate reads: the rules, the list of tasks, a task, and the result."""

import shlex
from itertools import count
from pathlib import Path
from typing import Any

from schedlab_clusters.errors import SchedlabError
from schedlab_grader.wording import counted

from ..drills.origin import Origin
from ..drills.topics import TOPICS
from ..home import Home
from ..scenario.catalog import lab_folders
from ..scenario.folder import lab_name
from ..scenario.loading import load_scenario
from ..session.session import Session
from ..views import texts
from ..views.text import Text, clock, code
from .state import PASS_PERCENT, Exam, Outcome, Task

SCOPE = "This covers scheduling and its troubleshooting, which is one part of the CKA and not the whole exam."
_MOVES = "`schedlab exam next`, `task N`, `flag`, `tasks` and `finish`"
_MOST_TO_PRACTISE = 3
_MARKS = {Outcome.IN_DOUBT: "in doubt", Outcome.NOT_GRADED: "could not be graded"}


def rules(exam: Exam) -> Text:
    minutes = (exam.ends - exam.began) // 60
    return Text(
        f"## Exam\n\n{counted(len(exam.tasks), 'task')} in {minutes} minutes. {SCOPE}\n\n"
        f"- {PASS_PERCENT}% passes. Each goal earns its part of a task, unless one of that task's rules is broken.\n"
        "- There are no hints and no checks until the end. You may use the Kubernetes documentation.\n"
        "- Each task has a cluster of its own, which is as you left it when you return.\n"
        "- The clock keeps running if you close the terminal. `schedlab exam` brings you back.\n"
        f"- Work in `schedlab shell`. Move with {_MOVES}."
    )


def task_title(exam: Exam, number: int) -> str:
    return f"Task {number} of {len(exam.tasks)}, weight {exam.weight_of(exam.tasks[number - 1])}%"


def task_page(exam: Exam, session: Session, notice: str) -> Text:
    title = task_title(exam, exam.current)
    return Text(f"{texts.brief(session, notice, title)!r}\n\n{clock(exam.seconds_left)} left. Move with {_MOVES}.")


def task_list(exam: Exam) -> str:
    lines = ["TASK  WEIGHT  STATE"]
    for number, task in enumerate(exam.tasks, 1):
        seen = "seen" if task.is_opened else "not seen"
        state = "open now" if number == exam.current else seen
        flag = ", flagged" if task.is_flagged else ""
        lines.append(f"{number:4}  {exam.weight_of(task):5}%  {state}{flag}")
    return "\n".join([*lines, f"{clock(exam.seconds_left)} left."])


def _topics(exam: Exam) -> dict[str, int]:
    """Return each topic's score, lowest first."""
    scores = {task.topic: exam.percent(task.topic) for task in exam.tasks}
    return dict(sorted(scores.items(), key=lambda entry: entry[1]))


def _to_practise(exam: Exam) -> list[Task]:
    """Sort by the points lost. Tasks that were never opened come last, since they show less."""
    missed = [task for task in exam.tasks if task.share < 1 and task.outcome == Outcome.GRADED]
    return sorted(missed, key=lambda task: (not task.is_opened, task.weight * (task.share - 1)))[:_MOST_TO_PRACTISE]


def _teaching_lab(task: Task) -> str:
    origin = Origin.of(Path(task.folder))
    return origin.lab if origin else task.lab


def _practice_commands(exam: Exam, home: Home) -> dict[str, str]:
    """Each command, with its topic. It opens a new drill, or a variant of a lab that has no work on it."""
    commands = {}
    for task in _to_practise(exam):
        origin, lab = Origin.of(Path(task.folder)), _teaching_lab(task)
        if origin and origin.faults:
            commands[f"schedlab drill --topic {TOPICS[task.topic]}"] = task.topic
        else:
            seed = next(seed for seed in count(1) if not (home.folder / "work" / f"{lab}-{seed}").exists())
            is_named = origin or lab in map(lab_name, lab_folders())
            commands[f"schedlab start {lab if is_named else shlex.quote(task.folder)} --seed {seed}"] = task.topic
    return commands


def _debrief(task: Task) -> str:
    try:
        return load_scenario(Path(task.folder), task.seed).debrief
    except SchedlabError:
        return "Its lab was moved or deleted, so there is no debrief."


def _marked(task: Task, score: str) -> str:
    if task.outcome == Outcome.NOT_GRADED:
        return _MARKS[task.outcome]
    return f"{score}, {_MARKS[task.outcome]}" if task.outcome in _MARKS else score


def _replay_notes(exam: Exam) -> str:
    lines = [f"- Task {number}: {code(task.note)}" for number, task in enumerate(exam.tasks, 1) if task.note]
    if any(task.outcome == Outcome.NOT_GRADED for task in exam.tasks):
        lines += ["", "To try the grading again: `schedlab exam result`"]
    return (
        "\n".join(["**Problems with replaying your work.** They are not your mistakes.", "", *lines]) if lines else ""
    )


def _verdict(exam: Exam) -> str:
    lowest, highest = exam.percent(), exam.highest_percent
    figure = f"{lowest}%" if lowest == highest else f"between {lowest}% and {highest}%"
    if not exam.is_decided:
        return f"Not decided: {figure}"
    return f"{'Passed' if exam.passed else 'Not passed'}: {figure}"


def result(exam: Exam, home: Home, *, score_first: bool = False) -> Text:
    """By default the debriefs come first, so that a terminal ends on the score."""
    numbered = list(enumerate(exam.tasks, 1))
    parts = []
    for number, task in numbered:
        parts.append(f"## Task {number}: {task.topic}, {_marked(task, f'{task.score} of {task.max_score} points')}")
        parts += ["\n".join(f"- {code(line)}" for line in task.missed), _debrief(task)]
    task_rows = (
        f"| {number} | {code(_teaching_lab(task))} | {exam.weight_of(task)}% "
        f"| {_marked(task, f'{int(100 * task.share)}%')} | {clock(task.seconds) if task.is_opened else 'not seen'} |"
        for number, task in numbered
    )
    topic_rows = (f"| {topic} | {percent}% |" for topic, percent in _topics(exam).items())
    practice = "\n".join(f"- {code(command)} ({topic})" for command, topic in _practice_commands(exam, home).items())
    explained = [str(number) for number, _ in numbered if exam.used_explain(home, number)]
    tasks = ("tasks " if len(explained) > 1 else "task ") + ", ".join(explained)
    verdict = f"**{_verdict(exam)},** where {PASS_PERCENT}% passes. {SCOPE}"
    score = [
        "## Result",
        verdict if score_first else "",
        "\n".join(["| Task | Taught in | Weight | Score | Time |", "| --- | --- | --- | --- | --- |", *task_rows]),
        "\n".join(["| Topic | Score |", "| --- | --- |", *topic_rows]),
        f"**Practise next**\n\n{practice}" if practice else "",
        f"You used `schedlab explain` in {tasks}. The real exam has no such tool." if explained else "",
        _replay_notes(exam),
        "" if score_first else verdict,
        f"To repeat these tasks, use `--seed {exam.seed}`.",
    ]
    return Text("\n\n".join(filter(None, score + parts if score_first else parts + score)))


def result_json(exam: Exam, home: Home) -> dict[str, Any]:
    fields = ("lab", "topic", "seed", "weight", "score", "max_score", "seconds", "missed", "outcome", "note")
    return {
        "seed": exam.seed,
        "passed": exam.passed,
        "is_decided": exam.is_decided,
        "percent": exam.percent(),
        "highest_percent": exam.highest_percent,
        "topics": _topics(exam),
        "tasks": [
            {field: getattr(task, field) for field in fields} | {"used_explain": exam.used_explain(home, number)}
            for number, task in enumerate(exam.tasks, 1)
        ],
        "practise": list(dict.fromkeys(map(_teaching_lab, _to_practise(exam)))),
        "practise_commands": list(_practice_commands(exam, home)),
    }
