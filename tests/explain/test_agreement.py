import pytest

from benchmarks.agreement import compare
from schedlab_clusters.model.scheduling.profile import PROFILE


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_explain_agrees_with_the_real_scheduler_on_random_cases(tmp_path):
    tally = compare(tmp_path, cases=300, seed=1)
    assert [(found["pod"], found["real"], found["model"]) for found in tally.disagreements] == []
    assert 0.2 < tally.unschedulable / tally.cases < 0.8
    # All but NodeName: a pod that names its node never reaches the scheduler.
    assert len(tally.rejected) == len(PROFILE) - 1
