"""The audit log as a file, and the notes on writes that imitate a component."""

import json

import pytest

from clusters.tests.journal.entries import (
    START,
    SUCCESS,
    assert_fields,
    binding,
    entry,
    eviction,
    listing,
    pod,
    removal,
    scale,
    step_of,
    stored,
    web,
)
from grader.tests.tables import table
from schedlab_clusters.journal.audit import Audit
from schedlab_clusters.journal.audit_log import AuditLog
from schedlab_clusters.kube.objects import SCHEDULER
from schedlab_clusters.state.snapshot import HandWrite


@pytest.fixture
def audit(tmp_path):
    return Audit(AuditLog(tmp_path / "audit.log"))


@pytest.fixture
def append(audit, tmp_path):
    def write_and_catch_up(data):
        with (tmp_path / "audit.log").open("ab") as log:
            log.write(data)
        audit.catch_up()

    return write_and_catch_up


def line(content):
    return json.dumps(content, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"


def note(resource, name="web-1", **more):
    return {"resource": resource, "name": name, "namespace": "shop", **more}


ALL_OF_WEB = [note("pods/delete", "web-*")]
NOTES = {
    "a pod's status, at the time of the answer": (
        entry("patch", "pods/web-1/status", pod()),
        [note("pods/status", time=START + 1)],
    ),
    "a node's status": (
        entry("update", "nodes/node-1/status", stored("Node", "node-1", namespace=""), namespace=""),
        [note("nodes/status", "node-1", namespace="")],
    ),
    "a binding": (binding(user="learner"), [note("pods/binding")]),
    "a binding sent to the bindings resource": (binding(user="learner", path="bindings"), [note("pods/binding")]),
    "a new pod that names its node": (entry("create", "pods", pod(on="node-1")), [note("pods/binding")]),
    "such a pod made by server-side apply": (
        entry("patch", "pods/web-1", pod(on="node-1"), code=201),
        [note("pods/binding")],
    ),
    "an edit to a pod, with its labels afterwards": (
        entry("patch", "pods/web-1", pod(labels={"app": "x"}, on="node-1")),
        [note("pods/edit", labels={"app": "x"})],
    ),
    "an event": (entry("create", "events", stored("Event", "web-1.x")), [note("events", "web-1.x")]),
    "a deleted pod": (entry("delete", "pods/web-1", pod()), [note("pods/delete")]),
    "each pod of a deleted collection": (
        entry("deletecollection", "pods", listing(pod("a"), pod("b"))),
        [note("pods/delete", "a"), note("pods/delete", "b")],
    ),
    "the pods of a deleted Deployment": (entry("delete", "deployments/web", SUCCESS), ALL_OF_WEB),
    "the pods of a StatefulSet scaled to zero": (scale(0, "statefulsets"), ALL_OF_WEB),
    "the pods of a Deployment edited to zero": (entry("patch", "deployments/web", web(0)), ALL_OF_WEB),
}


@table("write, expected", NOTES)
def test_a_note_is_made_of(audit, append, write, expected):
    append(line(write))
    assert_fields(audit.hand_writes, expected)
    assert all(HandWrite(**each) for each in audit.hand_writes)


@table(
    "write",
    {
        "the scheduler's binding": binding(),
        "a preemption": removal(user=SCHEDULER),
        "a controller's removal": removal(),
        "an eviction": eviction(),
        "a new pod that is left to the scheduler": entry("create", "pods/web-1", pod()),
        "a scale to one": scale(1),
        "a Deployment that is created with no replicas": entry("create", "deployments/web", web(0)),
        "a deleted ConfigMap": entry("delete", "configmaps/web", SUCCESS),
        "a refused write": entry("patch", "pods/web-1/status", code=403),
        "a dry run": entry("patch", "pods/web-1/status", pod(), query="?dryRun=All"),
    },
)
def test_no_note_is_made_of(audit, append, write):
    append(line(write))
    assert (audit.hand_writes, audit.events_since) == ([], 0)


@pytest.mark.parametrize("verb, path", [("delete", "events/x"), ("deletecollection", "events")])
def test_deleting_events_moves_the_time_from_which_they_are_complete(audit, append, verb, path):
    append(line(entry(verb, path, SUCCESS, at=5)))
    assert (audit.hand_writes, audit.events_since) == ([], START + 6)


FIRST, SECOND = line(binding("first") | {"userAgent": "Zoë"}), line(binding("second"))
INSIDE_A_LETTER = FIRST.index("ë".encode()) + 1
WRITINGS = {
    "an empty log has no entries": ([b""], []),
    "each entry is read once": ([FIRST, b"", SECOND], ["first", "second"]),
    "a line without its end is not read yet": ([FIRST + SECOND[:-1]], ["first"]),
    "a line is read when its second half comes": ([FIRST + SECOND[:90], SECOND[90:]], ["first", "second"]),
    "the halves may part inside a letter": ([FIRST[:INSIDE_A_LETTER], FIRST[INSIDE_A_LETTER:]], ["first"]),
    "the entry that follows half an entry is read": ([FIRST[:90], SECOND], ["second"]),
    "so is one that follows two halves": ([FIRST[:90] + FIRST[:INSIDE_A_LETTER] + SECOND], ["second"]),
    "a byte that is not UTF-8 hides no entry": ([FIRST.replace("ë".encode(), b"\xeb")], ["first"]),
    "a line that holds no entry is passed over": ([b"\0\0\n" + FIRST[:90] + b"\n" + SECOND], ["second"]),
}


@table("pieces, names", WRITINGS)
def test_following_the_log(audit, append, pieces, names):
    for piece in pieces:
        append(piece)
    assert [step.name for step in audit.recording.steps] == names


def test_a_step_noted_now_comes_after_older_entries_that_are_read_later(audit, append):
    audit.note(step_of(do="fail-node", node="node-1"))
    append(FIRST)
    assert [step.do for step in audit.recording.steps] == ["placed", "fail-node"]
