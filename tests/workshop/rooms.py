"""A full room of made-up learners."""

from schedlab.scenario.catalog import list_labs

from .boards import goal_titles, status

LEARNERS, LABS = 60, 45
CALLING = ("example-12", "example-40", "example-55")


def fill(board):
    """Most are on the first five labs, a few have done everything at home, and some are on drills."""
    built_in = [lab.name for lab in list_labs()]
    everything = [*built_in[: LABS - 6], *(f"our-own-lab-{number}" for number in range(LABS))][:LABS]
    for number in range(1, LEARNERS + 1):
        name, at = f"example-{number:02}", 2 if number % 3 == 0 else number % 5 if number % 13 else number // 3
        lab, passed = built_in[at], everything if number % 20 == 0 else built_in[:at]
        titles = goal_titles(lab)
        missed = list(titles)[-1 if number % 4 else 0 :]
        seconds = 300 + number * 11 if number % 7 == 0 else number * 2
        told = status(
            lab, missed=missed, seconds=seconds, hints=number % 3, passed=passed, hand="up" * (name in CALLING)
        )
        told["work"]["score"] = 40 if len(missed) < len(titles) else 0
        done = {"passed": True, "best_score": 100, "hints": 0, "saw_solution": False}
        if number % 20 == 0:
            told["labs"][lab] = done
            told["labs"] |= {f"drill-1-{number}{seed}": done | {"is_drill": True} for seed in range(number * 2)}
        if number % 11 == 0:
            title = "`checkout` is as the runbook says, with all its replicas ready"
            told["work"] |= {"lab": f"drill-2-taints-{number}517", "missed": {"checkout": title}}
            told["labs"][told["work"]["lab"]] = done | {"passed": False, "best_score": 0, "is_drill": True}
        if number % 29 == 0:
            told["work"] = None
        assert board.post(board.join(name)[1], json=told).status == 204
