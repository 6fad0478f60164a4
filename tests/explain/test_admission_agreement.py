import pytest

from benchmarks.admission import compare
from benchmarks.real_controllers import HISTORIES


@pytest.mark.slow
def test_admission_and_next_pods_agree_with_the_real_control_plane_on_random_cases(tmp_path):
    tally = compare(tmp_path, pods=240, workloads=len(HISTORIES), seed=1)
    assert tally.disagreements == []
    outcomes = {"admitted", "Validation", "Priority", "RuntimeClass", "LimitRanger", "PodSecurity", "ResourceQuota"}
    assert tally.pods.keys() == outcomes
    assert tally.quotas and len(tally.workloads) == len(HISTORIES)
