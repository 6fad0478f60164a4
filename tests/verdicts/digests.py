"""Digests of what decides a cluster's state, so that only a change to that asks for a new recording."""

import ast
import hashlib
import json
from dataclasses import replace

from schedlab.authoring.cheats import generic_cheats
from schedlab.scenario.attempts import Attempt
from schedlab.scenario.loading import Scenario
from schedlab_clusters.state.snapshot import Snapshot

UNTOUCHED = "untouched"


def title_of(attempt: Attempt | None) -> str:
    return f"{attempt.path.parent.name}/{attempt.path.name}" if attempt else UNTOUCHED


def answers_to(scenario: Scenario, baseline: Snapshot) -> dict[str, tuple[Attempt | None, str]]:
    """Each answer that the lab has now, with its digest, by its title. The cheats are aimed at this baseline."""
    lab = _digest(_staging(scenario))
    answers = {UNTOUCHED: (None, lab)}
    for attempt in [*scenario.fixes(), *scenario.non_fixes()]:
        answers[title_of(attempt)] = attempt, _digest([lab, _code(attempt.path.name, attempt.text)])
    # A cheat may follow those before it on one staging, so it depends on them.
    digest = lab
    for cheat in generic_cheats(_with_sorted_checks(scenario), baseline):
        digest = _digest([digest, cheat.text])
        answers[title_of(cheat)] = cheat, digest
    return answers


def _staging(scenario: Scenario) -> dict:
    return {
        "layout": scenario.layout,
        "stage": [{field: value for field, value in vars(step).items() if value} for step in scenario.stage],
        "actions": {name: [action.finish, action.apply] for name, action in scenario.actions.items()},
        "files": {name: _code(name, text) for name, text in scenario.files.items()},
    }


def _with_sorted_checks(scenario: Scenario) -> Scenario:
    """A cheat lists workloads in the order of the goals' checks, which has no bearing on where it ends."""
    checks = [check for goal in scenario.goals for check in goal.checks]
    checks.sort(key=lambda check: str(dict(check).get("workload")))
    return replace(scenario, goals=[scenario.goals[0].model_copy(update={"checks": checks})])


def _code(name: str, text: str) -> list[str]:
    """The lines that are not blank, comments or docstrings."""
    prose = set()
    for node in ast.walk(ast.parse(text)) if name.endswith(".py") else ():
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            prose.update(range(node.body[0].lineno, node.body[0].end_lineno + 1))
    lines = (line for number, line in enumerate(text.splitlines(), start=1) if number not in prose)
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def _digest(value: object) -> str:
    def written_out(model):
        # Without defaults, so that a new optional field changes no digest. A check's name is a default.
        return [getattr(model, "check", ""), model.model_dump(mode="json", exclude_defaults=True)]

    return hashlib.sha256(json.dumps(value, sort_keys=True, default=written_out).encode()).hexdigest()[:16]
