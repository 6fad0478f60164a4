"""A compacted journal leaves every object as the whole one does."""

import json

from hypothesis import given
from hypothesis import strategies as st

from grader.tests.tables import table
from schedlab_clusters.journal.compaction import compact
from schedlab_clusters.journal.user_fields import difference, patched
from schedlab_clusters.parts.steps import parse_step

BIG = "x" * 1000
PLACED = {"do": "placed", "by": "scheduler", "namespace": "a", "name": "web-abcde", "node": "n"}
ACT = {"do": "act", "name": "deploy"}


def write(do, content=None, resource="configmaps", name="c", **fields):
    return {
        "do": do,
        "resource": resource,
        "namespace": "a",
        "name": name,
        **({"content": content} if content else {}),
        **fields,
    }


def data(**values):
    return {"data": values}


def job_with_pod(name):
    about = {"namespace": "a", "name": f"{name}-abcde", "node": "n"}
    return [write("create", {"spec": {}}, "jobs", name), about | {"do": "placed"}, about | {"do": "finished"}]


DELETE_JOB = write("delete", resource="jobs", name="j", cascade="Background")
PREEMPTION = write("delete", resource="pods", name="web-abcde", by="scheduler")
SCALE = [write("change", {"spec": {"replicas": count}}, "deployments") for count in (0, 3)]
SHORTENED = {
    "a loop of writes becomes one": (
        [write("create", data(n="0")), *(write("change", data(n=str(n))) for n in range(3100))],
        [write("create", data(n="3099"))],
    ),
    "a scratch object that was deleted leaves nothing": ([write("create", data(n=BIG)), write("delete")], []),
    "a loop of labels on two nodes becomes two writes": (
        [write("change", {"metadata": {"labels": {"n": str(n)}}}, "nodes", f"n{n % 2}") for n in range(100)],
        [write("change", {"metadata": {"labels": {"n": str(n)}}}, "nodes", f"n{n % 2}") for n in (98, 99)],
    ),
    "a value that a pod started with keeps only its key": (
        [write("create", data(n=BIG)), PLACED, write("delete")],
        [write("create", data(n="")), PLACED, write("delete")],
    ),
    "a pod that is only named like a deleted Job's stays": (
        [*job_with_pod("j"), DELETE_JOB, *(write(do, resource="pods", name="j-other") for do in ("create", "delete"))],
        [write(do, resource="pods", name="j-other") for do in ("create", "delete")],
    ),
    "a deleted Job goes with its pods": ([*job_with_pod("j"), PLACED, DELETE_JOB], [PLACED]),
    "a write that is not replayed is noted once": (
        [{"do": "not-replayed", "resource": "events"}] * 3,
        [{"do": "not-replayed", "resource": "events"}],
    ),
}
KEPT = {
    "an object that was staged is still deleted and made again": [write("delete"), write("create", data(n="1"))],
    "a scale to zero is harm, though it was undone": SCALE,
    "a budget that was loosened for an eviction": [
        write("change", {"spec": {"minAvailable": 0}}, "poddisruptionbudgets"),
        write("evict", resource="pods", name="web-abcde"),
        write("change", {"spec": {"minAvailable": 1}}, "poddisruptionbudgets"),
    ],
    "a value that an action may have required": [write("create", data(n=BIG)), ACT, write("delete")],
    "a value that is still there": [write("create", data(n=BIG)), PLACED, write("change", data(other="1"))],
    "a Job that is still there": job_with_pod("j"),
    "a Job that displaced a pod": [*job_with_pod("j"), PREEMPTION, DELETE_JOB],
    "a Job whose pods were left behind": [*job_with_pod("j"), DELETE_JOB | {"cascade": "Orphan"}],
}


def typed(steps):
    return [parse_step(step) for step in steps]


@table("steps, expected", SHORTENED)
def test_what_no_longer_matters_is_dropped(steps, expected):
    assert compact(typed(steps)) == typed(expected)


@table("steps", KEPT)
def test_what_could_change_a_grade_is_kept(steps):
    assert compact(typed(steps)) == typed(steps)


CONTENTS = st.dictionaries(
    st.sampled_from(["data", "binaryData"]),
    st.dictionaries(st.sampled_from("ab"), st.sampled_from(["1", BIG]), min_size=1),
)


def outcome(steps):
    objects = {}
    for step in (step for step in steps if "resource" in step):
        assert (step["name"] in objects) == (step["do"] != "create")
        before = objects.pop(step["name"], {})
        if step["do"] != "delete":
            objects[step["name"]] = patched(before if step["do"] == "change" else {}, step.get("content", {}))
    return objects


@given(st.lists(st.tuples(st.sampled_from(["c", "d", "placed", "act"]), st.none() | CONTENTS), max_size=25))
def test_any_history_ends_the_same(history):
    steps = []
    for name, content in history:
        now = outcome(steps).get(name)
        if name in ("placed", "act"):
            steps.append(PLACED if name == "placed" else ACT)
        elif now is not None:
            steps.append(
                write("delete", name=name) if content is None else write("change", difference(now, content), name=name)
            )
        elif content is not None:
            steps.append(write("create", content, name=name))
    before = json.dumps(steps)
    assert outcome([step.to_json() for step in compact(typed(steps))]) == outcome(steps)
    assert json.dumps(steps) == before
