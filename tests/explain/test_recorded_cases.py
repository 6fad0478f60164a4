import json

import pytest

from clusters.tests.model.scheduling.puzzles import FOLDER, VERDICTS, first_sentence, objects_of
from schedlab.explain import explain
from schedlab.explain.sources.dump import read_dump
from tests.running import schedlab


@pytest.mark.parametrize("name", VERDICTS)
def test_the_command_agrees_with_the_recorded_scheduler(name):
    answer = json.loads(schedlab("explain", "subject", "-n", "case", "--from", FOLDER / name, "--json").stdout)
    assert answer["feasible"] == VERDICTS[name]["feasible"]
    if message := VERDICTS[name]["message"]:
        assert answer["summary"] == first_sentence(message)


@pytest.mark.parametrize("name", VERDICTS)
def test_the_reader_drops_no_field_that_matters(name):
    read = read_dump([str(FOLDER / name)], None)
    assert explain(read, "subject").to_json() == explain(objects_of(name), "subject").to_json()


def test_the_json_has_these_fields_and_no_others():
    answer = explain(objects_of("selector-empty-value.yaml"), "case/subject").to_json()
    assert list(answer) == [
        "pod",
        "namespace",
        "node",
        "feasible",
        "summary",
        "nodes",
        "notes",
        "suggestions",
        "scores",
        "pods",
    ]
    assert (answer["pod"], answer["namespace"], answer["node"]) == ("subject", "case", None)
    assert list(answer["nodes"][0]) == ["name", "rejections"]
    assert list(answer["nodes"][0]["rejections"][0]) == ["plugin", "reason", "detail"]
    assert list(answer["notes"][0]) == ["topic", "text"]
    assert list(answer["suggestions"][0]) == ["title", "command", "nodes"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("capacity-not-allocatable", "only 13Gi is allocatable"),
        ("control-plane-taint-renamed", "that key is no longer used"),
        ("init-request-stays-reserved", "Init container warm-up"),
        ("limits-become-requests", "a limit with no request"),
        ("memory-in-millibytes", "write 512Mi"),
        ("pod-affinity-other-namespace", "in namespace tenant"),
        ("pvc-without-storage-class", "the classes are: block"),
        ("selector-empty-value", "not a wildcard"),
        ("selector-terms-are-ored", "terms are ORed"),
        ("spread-counts-cordoned-node", "node-c has the fewest matching pods"),
        ("spread-missing-zone-label", "No node has the label topology.kubernetes.io/zone"),
        ("toleration-wrong-effect", "the effect differs"),
    ],
)
def test_the_root_cause_is_called_a_near_miss(name, words):
    notes = explain(objects_of(f"{name}.yaml"), "subject").notes
    assert any(words in note.text for note in notes if note.topic == "near miss")
