"""A few of the sessions that docs/benchmarks.md runs by the hundred."""

import pytest

from .sessions import run_session


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("seed", [3, 10, 14, 20, 24, 29])
def test_the_live_the_resumed_and_the_graded_score_agree(home, seed):
    outcome = run_session(home, seed)
    assert outcome.live is not None and outcome.resumed == outcome.live, outcome
    # A control plane that is paused may keep a journal from being graded, but may not change its grade.
    assert outcome.agrees or (outcome.is_paused and not outcome.is_silently_wrong), outcome
