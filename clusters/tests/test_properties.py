"""Laws that hold for any quantity, selector or change. Where it can be asked, the real API server is the judge."""

from itertools import product
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schedlab_clusters.backends import open_cluster
from schedlab_clusters.client.blocking import Api
from schedlab_clusters.controlplane.run_state import AUTHORITY, SIMULATOR, RunState
from schedlab_clusters.journal.user_fields import difference, patched
from schedlab_clusters.kube.quantity import amount, describe_apart, exactly, thousandths
from schedlab_clusters.kube.selectors import satisfies, selects

MAPS = "/api/v1/namespaces/default/configmaps"

resources = st.sampled_from(["cpu", "memory", "example.test/widgets"])
values = st.integers(0, 2**60)
# Small enough for Kubernetes, which caps a quantity at 2**63.
quantities = st.from_regex(
    r"\+?([0-9]{1,3}(\.[0-9]{0,6})?|\.[0-9]{1,6})([numkMGT]|[KMGT]i|[eE][+-]?[0-9])?", fullmatch=True
)
keys, words = st.sampled_from("abc"), st.sampled_from(["x", "y", "1"])
labels = st.dictionaries(keys, words)
requirements = st.fixed_dictionaries(
    {"key": keys, "operator": st.sampled_from(["In", "NotIn"]), "values": st.lists(words, min_size=1, max_size=3)}
) | st.fixed_dictionaries({"key": keys, "operator": st.sampled_from(["Exists", "DoesNotExist"])})
selectors = st.fixed_dictionaries({"matchLabels": labels, "matchExpressions": st.lists(requirements, max_size=3)})
# With no nulls, as the API server gives objects.
objects = st.dictionaries(
    keys,
    st.recursive(words | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=8),
)


@pytest.fixture(scope="module")
def api(home_folder):
    open_cluster("sim", home_folder).start(lambda done, total: None)
    run = home_folder / "sim/run"
    state = RunState.read(run)
    return Api(state.api_url, state.tokens[SIMULATOR], (run / AUTHORITY).read_text())


@pytest.fixture(scope="module")
def labelled(api):
    """A ConfigMap for every set of labels. By name, its labels."""
    every = [{k: v for k, v in zip("abc", row, strict=True) if v} for row in product([None, "x", "y", "1"], repeat=3)]
    made = [api.request("POST", MAPS, {"metadata": {"generateName": "probe-", "labels": each}}) for each in every]
    yield {obj["metadata"]["name"]: each for obj, each in zip(made, every, strict=True)}
    for obj in made:
        api.request("DELETE", f"{MAPS}/{obj['metadata']['name']}")


@pytest.mark.cluster
@given(quantities)
def test_a_quantity_is_worth_what_the_api_server_makes_of_it(api, text):
    node = {"metadata": {"name": "probe"}, "status": {"capacity": {"cpu": text}}}
    stored = api.request("POST", "/api/v1/nodes?dryRun=All", node)["status"]["capacity"]["cpu"]
    assert thousandths(text) == thousandths(stored)


@given(resources, values)
def test_an_exact_form_reads_back(resource, value):
    assert amount(resource, exactly(resource, value)) == value


@given(resources, values, st.integers(1, 2**20))
def test_different_amounts_never_read_the_same(resource, value, more):
    assert len(set(describe_apart(resource, value, value + more))) == 2


@pytest.mark.cluster
@given(selectors)
def test_a_selector_picks_what_the_api_server_picks(api, labelled, selector):
    forms = {"In": "{key} in ({})", "NotIn": "{key} notin ({})", "Exists": "{key}", "DoesNotExist": "!{key}"}
    terms = [f"{key}={value}" for key, value in selector["matchLabels"].items()]
    terms += [
        forms[r["operator"]].format(",".join(r.get("values", [])), key=r["key"]) for r in selector["matchExpressions"]
    ]
    listed = api.request("GET", f"{MAPS}?labelSelector={quote(','.join(terms))}")["items"]
    picked = {obj["metadata"]["name"] for obj in listed} & labelled.keys()
    assert picked == {name for name, each in labelled.items() if selects(selector, each)}


@given(st.integers(-(2**62), 2**62), st.integers(-(2**62), 2**62))
def test_gt_and_lt_compare_numbers_and_not_text(label, bound):
    verdicts = [
        satisfies({"key": "a", "operator": op, "values": [str(bound)]}, {"a": str(label)}) for op in ("Gt", "Lt")
    ]
    assert verdicts == [label > bound, label < bound]


@given(objects, objects)
def test_a_recorded_change_turns_the_old_object_into_the_new(old, new):
    change = difference(old, new)
    assert patched(old, change) == new
    assert patched(new, change) == new
    assert bool(change) == (old != new)
