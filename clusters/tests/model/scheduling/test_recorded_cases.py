import re

import pytest

from clusters.tests.model.scheduling.puzzles import VERDICTS, first_sentence, objects_of
from schedlab_clusters.kube.objects import name_of
from schedlab_clusters.model.scheduling import ClusterView, judge
from schedlab_clusters.model.scheduling.preemption import preemption

FILTERED = [name for name, real in VERDICTS.items() if real["feasible"] or real["reason"] == "Unschedulable"]


def subject_and_view(name):
    objects = objects_of(name)
    return next(obj for obj in objects if name_of(obj) == "subject"), ClusterView.of(objects)


@pytest.mark.parametrize("name", FILTERED)
def test_the_model_agrees_with_the_recorded_scheduler(name):
    verdict = judge(*subject_and_view(name))
    assert verdict.feasible == VERDICTS[name]["feasible"]
    if message := VERDICTS[name]["message"]:
        assert verdict.summary == first_sentence(message)


@pytest.mark.parametrize("name", [name for name in FILTERED if "preemption:" in (VERDICTS[name]["message"] or "")])
def test_the_model_agrees_on_why_preemption_failed(name):
    subject, view = subject_and_view(name)
    outcome = preemption(subject, view, judge(subject, view))

    def counted(words):
        return sum(map(int, re.findall(rf"(\d+) {words}", VERDICTS[name]["message"])))

    assert outcome.victims == {}
    assert len(outcome.not_helpful) == counted("Preemption is not helpful")
    assert len(outcome.no_victims) == counted("No preemption victims")
