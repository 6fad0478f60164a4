import pytest

from .comparison import differences

ONE, TWO, THREE = (f"{digit * 8}-0000-0000-0000-000000000000" for digit in "123")


def thing(kind, name="a", api_version="v1", metadata=None, **fields):
    named = {"name": name, "namespace": "n", **(metadata or {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": named, **fields}


def replica(name, node):
    return thing("Pod", name, metadata={"generateName": "web-"}, spec={"nodeName": node})


def family(owners_uid, reference):
    dependent = thing("ConfigMap", metadata={"ownerReferences": [{"uid": reference}]})
    return [thing("ServiceAccount", metadata={"uid": owners_uid}), dependent]


def service(node_port, address):
    return [thing("Service", spec={"clusterIP": address, "ports": [{"nodePort": node_port}]})]


def widget(**fields):
    return [thing("Widget", api_version="example.test/v1", **fields)]


CASES = {
    "an object is missing": ([thing("Lease")], [], ["Lease n/a: is gone"]),
    "a deleted one is back": ([], [thing("Lease")], ["Lease n/a: was not there before"]),
    "a value is emptied": (
        [thing("Secret", type="Opaque", data={"k": "dg=="})],
        [thing("Secret", type="Opaque", data={"k": ""})],
        ['Secret n/a: data.k was "dg==", and is ""'],
    ),
    "replicas have other names": (
        [replica("web-bcdfg", "x"), replica("web-hjklm", "y")],
        [replica("web-npqrs", "y"), replica("web-tvwxz", "x")],
        [],
    ),
    "a replica has moved": (
        [replica("web-bcdfg", "x"), replica("web-hjklm", "y")],
        [replica("web-npqrs", "y"), replica("web-tvwxz", "y")],
        ['Pod n/web-*: spec.nodeName was "x", and is "y"'],
    ),
    "an owner has a new UID": (family(ONE, ONE), family(TWO, TWO), []),
    "a reference misses its owner": (
        family(ONE, ONE),
        family(TWO, THREE),
        ['ConfigMap n/a: metadata.ownerReferences[0].uid was "(the UID of ServiceAccount a)", and is "(a UID)"'],
    ),
    "an address and a port are drawn again": (service(31000, "10.96.0.5"), service(32000, "10.96.0.6"), []),
    "a fixed port is drawn": (
        service(30001, "10.96.0.5"),
        service(32000, "10.96.0.5"),
        ['Service n/a: spec.ports[0].nodePort was 30001, and is "drawn"'],
    ),
    "a custom status is missing": (
        widget(status={"a": 1}),
        widget(),
        ['Widget n/a: status was {"a": 1}, and is absent'],
    ),
}


@pytest.mark.parametrize(("before", "after", "expected"), CASES.values(), ids=CASES)
def test_only_what_chance_does_not_explain_is_reported(before, after, expected):
    assert differences(before, after) == expected
