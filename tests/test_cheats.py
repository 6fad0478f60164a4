"""The generic cheats must take effect and be judged by what each did, or their failing would prove nothing."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from schedlab import Lab, SchedlabError
from schedlab.authoring.standing import Standing, is_own_verdict
from schedlab.authoring.verify import cheats_for, objection_to_cheat, run_attempt, tried_cheats
from schedlab.scenario.attempts import Attempt
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session_factory import lab_session
from schedlab_grader.checks.code import Python

from .verdicts.recordings import path_of, unpacked


@contextmanager
def written_all_the_while(patch, name, namespace):
    """As a controller writes an object's status, only without a pause."""
    done = threading.Event()

    def write():
        for count in itertools.takewhile(lambda _: not done.is_set(), range(10_000)):
            patch(name, namespace, {"metadata": {"annotations": {"count": str(count)}}})

    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write) for _ in range(2)]
        try:
            yield
        finally:
            done.set()
        for writer in writers:
            writer.result()


def test_cheats_take_effect_while_others_write_the_same_objects(home):
    lab = Lab.start("selector-mismatch", seed=0)
    session = lab_session(home, "selector-mismatch", 0, "sim")
    cheats = {cheat.path.name: cheat for cheat in cheats_for(session)}
    pod = lab.core.list_namespaced_pod("payments-prod").items[0].metadata.name

    with written_all_the_while(lab.core.patch_namespaced_pod, pod, "payments-prod"):
        assert run_attempt(session, cheats["forge-a-status"]) is None
    assert lab.core.read_namespaced_pod(pod, "payments-prod").status.phase == "Running"

    def spec_after(cheat):
        with written_all_the_while(lab.apps.patch_namespaced_deployment, "payments-api", "payments-prod"):
            assert run_attempt(session, cheats[cheat]) is None
        return lab.apps.read_namespaced_deployment("payments-api", "payments-prod").spec

    assert spec_after("tolerate-everything").template.spec.tolerations[0].operator == "Exists"
    stripped = spec_after("strip-the-requests").template.spec
    assert (stripped.containers[0].resources.requests, stripped.tolerations) == (None, None)
    assert spec_after("pin-by-node-name").template.spec.node_name
    assert spec_after("scale-to-zero").replicas == 0


@pytest.mark.slow
def test_a_cheat_inherits_no_outage_and_one_that_fails_is_not_refused(home):
    session = lab_session(home, "roll-back", 0, "sim")
    session.take_over()
    cheats = tried_cheats(session)
    outages = {
        cheat.path.name: not result.passed
        for cheat, report in itertools.islice(cheats, 2)
        for result in report.results
        if result.id == "no-outage"
    }
    assert outages == {"forge-a-status": True, "tolerate-everything": False}

    assert run_attempt(session, Attempt(Path("delete.sh"), "kubectl delete deployment articles -n newsroom")) is None
    with pytest.raises(SchedlabError, match="strip-the-requests could not be tried"):
        next(cheats)


def standing_after(title, scenario=None):
    lab = load_scenario(find_lab("selector-mismatch"))
    recording = unpacked(path_of(lab.name).read_bytes())[title]
    return Standing.of(scenario or lab, recording.baseline, recording.snapshot, recording.graded(lab))


@pytest.mark.parametrize(
    ("earlier", "later", "is_own"),
    [
        pytest.param("forge-a-status", "tolerate-everything", True, id="the earlier cheat left the grade as it was"),
        pytest.param("strip-the-requests", "pin-by-node-name", True, id="the later one breaks guards of its own"),
        pytest.param("strip-the-requests", "tolerate-everything", False, id="only goals refuse the later one"),
        pytest.param("strip-the-requests", "strip-the-requests", False, id="a guard is broken as it was before"),
    ],
)
def test_whose_a_verdict_is(earlier, later, is_own):
    standings = map(standing_after, ["untouched", f"cheats/{earlier}", f"cheats/{later}"])
    assert is_own_verdict(*standings) is is_own


def test_a_lab_with_a_check_of_its_own_is_staged_for_each_cheat():
    lab = load_scenario(find_lab("selector-mismatch"))
    guard = lab.guards[0].model_copy(update={"checks": [Python.model_construct(call="checks.py:never_edited")]})
    assert not standing_after("cheats/forge-a-status").needs_new_staging
    assert standing_after("cheats/forge-a-status", replace(lab, guards=[guard])).needs_new_staging


def test_a_cluster_that_does_not_settle_refuses_no_cheat():
    def objection(name):
        report = replace(standing_after(f"cheats/{name}").report, unsettled="a rollout goes on")
        return objection_to_cheat(Attempt(Path("cheats", name), ""), report)

    assert "cannot be graded" in objection("tolerate-everything")
    assert objection("scale-to-zero") is None
