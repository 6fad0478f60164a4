"""Laws that hold for any seed and any journal, and readers that meet any damage with a message."""

import io
import json
import shutil
from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from clusters.tests.journal.entries import step_of
from schedlab import SchedlabError
from schedlab.runner.journal import parse_journal
from schedlab.scenario.catalog import entry_of, lab_folders
from schedlab.scenario.loading import load_scenario
from schedlab_clusters.journal.steps import Write, journal_text

labs, seeds = st.sampled_from(lab_folders()), st.integers(1, 2**48)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=6,
)
names = st.from_regex(r"[a-z0-9][a-z0-9.-]{0,8}", fullmatch=True)
steps = st.builds(
    Write,
    do=st.sampled_from(["create", "change", "delete"]),
    name=names,
    namespace=names,
    resource=st.text(max_size=9),
    content=st.dictionaries(st.text(max_size=6), anything, max_size=3),
) | st.builds(step_of, do=st.sampled_from(["placed", "act", "ready", "systemctl", "resize", "bound"]), name=names)
heads = st.fixed_dictionaries(
    {"format": st.just(1), "lab": names, "seed": seeds, "files": st.dictionaries(names, st.text(), max_size=2)}
)
journals = st.builds(lambda head, made: journal_text(head, made), heads, st.lists(steps, max_size=3))


def identity(obj):
    return obj["kind"], obj["metadata"].get("namespace"), obj["metadata"]["name"]


def places(value):
    """Each holder and key, at any depth."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


def damaged(data, text, load, dump):
    """With some bytes changed, or else a value that is dropped, made up, or copied from elsewhere."""
    if data.draw(st.booleans()):
        whole = text.encode()
        start = data.draw(st.integers(0, len(whole)))
        marks = st.text(":-[]{}&*!|>'\"#%,\n\t 0", max_size=4).map(str.encode)
        return whole[:start] + data.draw(st.binary(max_size=4) | marks) + whole[start + data.draw(st.integers(0, 40)) :]
    content = load(text)
    everywhere = places(content)
    (holder, key), (other, other_key) = (everywhere[data.draw(st.integers(0, len(everywhere) - 1))] for _ in range(2))
    match data.draw(st.integers(0, 2)):
        case 0:
            del holder[key]
        case 1:
            holder[key] = data.draw(anything)
        case 2:
            holder[key] = load(dump(other[other_key]))
    return dump(content).encode()


@given(labs, seeds)
def test_a_variant_is_the_same_lab_with_other_names(folder, seed):
    plain, varied = load_scenario(folder), load_scenario(folder, seed)
    swaps = varied.variant.swaps
    assert len(set(swaps.values())) == len(swaps)
    assert all(len(word) <= 63 for word in swaps.values())
    assert [goal.points for goal in varied.goals] == [goal.points for goal in plain.goals]
    for before, after in zip(plain.stage, varied.stage, strict=True):
        assert [(obj["apiVersion"], obj["kind"]) for obj in after.objects] == [
            (obj["apiVersion"], obj["kind"]) for obj in before.objects
        ]
        assert len(set(map(identity, after.objects))) == len(set(map(identity, before.objects)))
    assert len({node.name for node in varied.layout.nodes}) == len(plain.layout.nodes)


@given(heads, st.lists(steps, max_size=5))
def test_a_journal_reads_back_as_it_was_written(head, made):
    journal = parse_journal(io.BytesIO(journal_text(head, made).encode()))
    assert journal.steps == made
    assert journal.model_dump(include=set(head)) == head


@given(journals, st.data())
def test_a_journal_that_is_cut_short_is_never_taken_for_a_whole_one(text, data):
    cut = text[: data.draw(st.integers(0, len(text.rstrip()) - 1))]
    with pytest.raises(SchedlabError, match="is incomplete"):
        parse_journal(io.BytesIO(cut.encode()))


@given(journals, st.data())
def test_a_damaged_journal_is_read_or_refused_and_never_crashes(text, data):
    with suppress(SchedlabError):
        journal = parse_journal(io.BytesIO(damaged(data, text, json.loads, json.dumps)))
        assert all(step.summary.startswith(step.do) and "/" not in getattr(step, "name", "") for step in journal.steps)


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    root = tmp_path_factory.mktemp("labs")
    return [shutil.copytree(folder, root / folder.name) for folder in lab_folders()]


@given(st.data(), st.integers(0, 1))
def test_a_damaged_lab_is_read_or_refused_with_the_files_name(copies, data, seed):
    folder = data.draw(st.sampled_from(copies))
    path = data.draw(st.just(folder / "scenario.yaml") | st.sampled_from(sorted(folder.rglob("*.yaml"))))
    whole = path.read_text()
    document = data.draw(st.sampled_from(whole.split("\n---\n")))
    mangled = damaged(data, document, yaml.safe_load, yaml.safe_dump)
    path.write_bytes(whole.encode().replace(document.encode(), mangled, 1))
    try:
        entry_of(folder)
        load_scenario(folder, seed)
    except SchedlabError as error:
        assert folder.name in str(error)
    finally:
        path.write_text(whole)
