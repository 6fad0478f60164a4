"""A few of the sessions that docs/benchmarks.md runs by the hundred."""

import pytest

from .sessions import run_session

SEEDS = {
    "a lab, visit": 4,
    "a lab, stop": 6,
    "a drill, visit": 1,
    "an exam, visit": 2,
    "the playground, stop": 3,
    "a twin, visit": 5,
}


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", SEEDS.values(), ids=SEEDS)
def test_nothing_is_lost_and_no_score_differs_without_a_flag(home, seed):
    outcome = run_session(home, seed)
    assert not outcome.faults, outcome.account
