"""One text, as each reader of YAML takes it, and as the real kubectl does."""

import json
from pathlib import Path

import pytest

from schedlab.explain.sources.documents import ParseError, documents
from schedlab.scenario.files import documents_in
from schedlab_clusters.controlplane import programs
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.yaml_reader import Dialect, Rules, YamlError, read_yaml
from schedlab_clusters.model.machine.parsing import first_document

from .running import run

READERS = {
    "a dump": lambda text: documents(text)[0],
    "a lab": lambda text: documents_in(Path("lab.yaml"), text)[0].data,
    "a node's file": first_document,
}
AWKWARD = """\
apiVersion: example.test/v1
kind: Widget
metadata: {name: x, labels: {a: b}}
words: [yes, No, on, OFF, y, N, yEs, ~, Null, =, <<, "yes", 12:30, 1:30.5, 2024-01-02, 2024-01-02T03:04:05Z]
numbers: [0755, 0o17, 089, -0x1F, 0X1F, 0x_, 0b11, 1_000, _1, +1, 1e3, 1E-3, 1.0, 1., .5, ._5, 1_0.5, 1e999, 00]
keys: {1: a, on: b, 0755: c, 1.50: d, n: e, "<<": f}
tagged: [!!str 1, !!int "2", !other 3]
repeated: 1
repeated: 2
bases: [&first {a: 1}, &second {a: 2, b: 2}]
merged: [{a: 3, <<: *first}, {<<: *first, a: 3}, {<<: [*first, *second]}]
"""


def test_values_are_those_that_kubectl_reads(tmp_path):
    (tmp_path / "x.yaml").write_text(AWKWARD)
    kubectl = programs.ensure(lambda done, total: None) / "kubectl"
    command = [kubectl, "--kubeconfig=/dev/null", "label", "--local", "-f", tmp_path / "x.yaml"]
    real = json.loads(run([*command, "a=b", "-o", "json"]).stdout)
    [ours] = read_yaml(AWKWARD, Rules())
    # As text, since True == 1 == 1.0.
    assert json.dumps(ours, sort_keys=True) == json.dumps(real, sort_keys=True)


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_every_reader_agrees_on_times_dates_booleans_and_modes(read):
    assert read("a: [12:30, 2024-01-02, yes, off, 0755]") == {"a": ["12:30", "2024-01-02", True, False, 0o755]}


def test_a_lab_keeps_the_values_that_its_revision_was_made_from():
    text = "a: [y, 089, 1e3, 1.0]\nb: {c: 3, <<: {c: 1, d: 2}}"
    assert json.dumps(READERS["a lab"](text)) == '{"a": ["y", "089", "1e3", 1.0], "b": {"c": 3, "d": 2}}'


def test_a_repeated_key_is_refused_except_where_a_real_program_would_read_the_file():
    text = "a: 1\na: 2\n"
    assert first_document(text) == {"a": 2}
    for name in ("a dump", "a lab"):
        with pytest.raises((ParseError, SchedlabError), match="a is already set on line 1"):
            READERS[name](text)


def test_an_export_keeps_ids_as_text():
    assert list(read_yaml("007: [007, no, !ruby/object:Time {a: 1}]", Rules(Dialect.TEXT))) == [
        {"007": ["007", "no", {"a": "1"}]}
    ]


@pytest.mark.parametrize("dialect", Dialect)
@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("- " * 100_000, "nested too deeply"),
        ("- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "aliases expand"),
        ("a: \ud800", "not Unicode"),
        ("x" * 300_001, "longer than"),
    ],
    ids=["nesting", "aliases", "half a character", "size"],
)
def test_what_is_over_a_limit_is_refused(dialect, text, problem):
    with pytest.raises(YamlError, match=problem):
        list(read_yaml(text, Rules(dialect, max_characters=300_000)))
