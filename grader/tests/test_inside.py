import pytest

from schedlab_clusters.kube.objects import uid_of
from schedlab_clusters.state.inquiry import Seen

from .builders import WEB, check, cluster, deployment, node
from .tables import table


def finding(name, seen, /, **fields):
    asked = check(name, workload=WEB, **fields)
    snapshot = cluster(node("a"), deployment("a", "a"))
    [inside] = asked.inquiry().insides
    for pod, text in zip(snapshot.of_kind("Pod"), seen, strict=True):
        snapshot.inside[inside.into(pod).key(uid_of(pod))] = Seen(text)
    return asked.run(snapshot, snapshot)


@table(
    "name, fields, seen, passes",
    {
        "the value in every pod": ("has-variable", {"name": "A", "equal": "new"}, ["new", "new"], True),
        "one pod is stale": ("has-variable", {"name": "A", "equal": "new"}, ["new", "secret"], False),
        "a variable's line break counts": ("has-variable", {"name": "A", "equal": "new"}, ["new\n"] * 2, False),
        "a file's does not": ("has-file", {"path": "/a", "equal": "new"}, ["new\n"] * 2, True),
        "an absent file is not empty": ("has-file", {"path": "/a", "equal": ""}, [None] * 2, False),
        "a part of a log": ("has-log", {"contains": "up"}, ["is up\n"] * 2, True),
        "no such container": ("has-log", {"container": "other", "contains": "up"}, ["up"] * 2, False),
    },
)
def test_what_a_container_has(name, fields, seen, passes):
    found = finding(name, seen, **fields)
    assert found.passed == passes and "secret" not in found.message


@pytest.mark.parametrize("fields", [{}, {"equal": "a", "contains": "a"}])
def test_it_asks_for_one_thing(fields):
    with pytest.raises(ValueError, match="either equal or contains"):
        check("has-log", workload=WEB, **fields)
