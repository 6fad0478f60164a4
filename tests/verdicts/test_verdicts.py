"""Every answer to every lab, graded from its recorded snapshots."""

import itertools

import pytest

from schedlab.authoring.standing import Standing, is_own_verdict
from schedlab.scenario.loading import load_scenario
from schedlab_clusters.parts.kubelet.share import History, ReadinessChange
from schedlab_clusters.parts.settling import still_changing
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Returns

from .digests import UNTOUCHED, answers_to
from .live import objection_to
from .record import LABS
from .recordings import FOLDER, SUFFIX, Recording, expected_lines, packed, path_of, trimmed, unpacked, verdict_line
from .test_messages import SYNTAX


# One test to a lab, so that only one test process reads each recording.
@pytest.mark.parametrize("lab", LABS)
def test_recorded_answers_get_their_verdicts(lab):
    renew = f"To record it, run: python -m tests.verdicts.record {lab}"
    if not path_of(lab).exists():
        pytest.fail(f"{lab} has no recording. {renew}")
    scenario, recordings = load_scenario(LABS[lab]), unpacked(path_of(lab).read_bytes())
    answers = answers_to(scenario, recordings[UNTOUCHED].baseline)
    for title in filter(answers.get, _cheats(recordings)):
        # A cheat names the pods and nodes of the staging that it ran on.
        answers[title] = answers_to(scenario, recordings[title].baseline)[title]
    if outdated := _outdated(scenario, answers, recordings):
        pytest.fail(f"The recording of {lab} is out of date: {'; '.join(outdated)}. {renew}")

    lines, objections = [], []
    for title, recording in recordings.items():
        report = recording.graded(scenario)
        lines.append(verdict_line(lab, title, report))
        if objection := objection_to(answers[title][0], report):
            objections.append(f"{title}: {objection}")
        shown = (f"{result.message} {result.look_at}" for result in report.results)
        objections += [f"{title}: a learner would see: {text}" for text in shown if SYNTAX.search(text)]
        motion = still_changing(recording.snapshot, scenario.namespaces)
        if (motion is None) != (recording.unsettled is None):
            objections.append(
                f"{title}: it was {recording.unsettled or 'settled'!r}, and is now {motion or 'settled'!r}"
            )
    objections += [f"{title}: its verdict may come from an earlier cheat" for title in _inherited(scenario, recordings)]
    expected = expected_lines().get(lab, [])
    objections += [f"expected.txt has: {line}" for line in expected if line not in lines]
    objections += [f"the grader gives: {line}" for line in lines if line not in expected]
    if objections:
        pytest.fail("\n".join(objections), pytrace=False)


def _cheats(recordings):
    return [title for title in recordings if title.startswith("cheats/")]


def _inherited(scenario, recordings):
    def standing(title):
        recording = recordings[title]
        return Standing.of(scenario, recording.baseline, recording.snapshot, recording.graded(scenario))

    standings = {title: standing(title) for title in [UNTOUCHED, *_cheats(recordings)]}
    for earlier, title in itertools.pairwise(_cheats(recordings)):
        shares_its_staging = recordings[earlier].baseline.time == recordings[title].baseline.time
        before, after = standings[earlier], standings[title]
        if shares_its_staging and (before.needs_new_staging or not is_own_verdict(standings[UNTOUCHED], before, after)):
            yield title


def _outdated(scenario, answers, recordings):
    found = [f"{title} no longer exists" for title in recordings if title not in answers]
    # The learner's code is not run here, so a case with new arguments has no answer to grade.
    calls = {check.key(case) for check in scenario.graded_checks if isinstance(check, Returns) for case in check.cases}
    needs_readiness = any(check.check == "stays-ready" for check in scenario.graded_checks)
    if needs_readiness and not any(recording.snapshot.share(History).readiness for recording in recordings.values()):
        found.append("it has no changes in readiness")
    for title, (_, digest) in answers.items():
        if title not in recordings:
            found.append(f"{title} is missing")
        elif recordings[title].digest != digest or not calls <= set(recordings[title].snapshot.answers or ()):
            found.append(f"{title} is stale")
    return found


def test_nothing_is_kept_of_a_lab_that_is_gone():
    recorded = {path.name.removesuffix(SUFFIX) for path in FOLDER.glob(f"*{SUFFIX}")}
    assert not (recorded | set(expected_lines())) - set(LABS), "delete their recordings and their lines in expected.txt"


def test_a_recording_keeps_readiness_under_the_uids_of_its_pods():
    uids = [f"{digit * 8}-0000-0000-0000-000000000000" for digit in "ab"]
    baseline = Snapshot(time=0, objects=[{"kind": "Pod", "metadata": {"name": "web", "uid": uid}} for uid in uids])
    change = ReadinessChange(
        uid=uids[1], namespace="shop", name="web", labels={}, images=[], is_ready=False, by_learner=True, time=1
    )
    recording = Recording("", *trimmed(baseline, Snapshot(time=2, objects=[], readiness=[change])), None)
    stored = unpacked(packed({"answer": recording}))["answer"]
    assert stored.baseline.objects[1]["metadata"]["uid"] == "uid-1"
    assert stored.snapshot.share(History).readiness == [change.model_copy(update={"uid": "uid-1"})]
