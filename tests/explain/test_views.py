import io
import shlex

import pytest
from rich.console import Console

from clusters.tests.model.scheduling.builders import near, node, pod, term
from schedlab.explain import explain
from schedlab.views.explanation import ExplanationView

ODD = "<img src=x> [/red] $(id) it's"


def printed(explanation, width):
    page = io.StringIO()
    Console(file=page, width=width).print(ExplanationView.of(explanation), crop=False)
    return page.getvalue()


def test_nodes_with_the_same_verdict_share_a_row():
    nodes = [node(f"node-{number:02}") for number in range(30)]
    answer = explain(
        [*nodes, node("spot", taints=["spot:NoSchedule"]), pod(affinity=near(term({"a": "b"})))], "subject"
    )
    assert [(row.nodes, len(row.rejections)) for row in answer.rows()] == [
        ("node-00, node-01, node-02 and 27 more", 1),
        ("spot", 2),
    ]


def test_many_nodes_that_differ_only_in_values_share_a_row_with_an_example():
    nodes = [node(f"node-{size:02}", allocatable={"cpu": str(size)}) for size in range(1, 30)]
    answer = explain([*nodes, pod(cpu="40")], "subject")
    assert "(values of node-01)" in printed(answer, 80)
    assert "needs 40 CPU, 1 free of 1 allocatable" in printed(answer, 80)
    assert len(answer.rows()) == 1
    assert len(answer.to_json()["nodes"]) == 29


@pytest.mark.parametrize("width", [40, 80, 120])
def test_summary_and_commands_are_never_wrapped(width):
    answer = explain([node("node-a"), pod(nodeSelector={"example.com/pool": "payments"})], "subject")
    lines = [line.strip() for line in printed(answer, width).splitlines()]
    assert len(answer.suggestions) == 2
    assert {answer.summary, *(suggestion.command for suggestion in answer.suggestions)} <= set(lines)


def test_names_stay_text_in_page_terminal_and_command():
    answer = ExplanationView.of(explain([node(ODD), pod(nodeSelector={"sku": ODD})], "subject"))
    assert "<img" not in answer._repr_html_()
    assert "&lt;img src=x&gt;" in answer._repr_html_()
    assert f"wants sku={ODD}," in printed(answer, 200)
    assert shlex.split(answer.suggestions[0].command) == ["kubectl", "label", "node", ODD, f"sku={ODD}"]


@pytest.mark.parametrize("name", ["a\x1b[2Jb", "a\u202eb", "a\ud800b", "--server=elsewhere"])
def test_a_name_can_drive_neither_the_terminal_nor_kubectl(name):
    answer = explain([node(name, unschedulable=True), pod()], "subject")
    assert printed(answer, 120).replace("\n", "").isprintable()
    assert answer.suggestions == []


def test_the_chart_ranks_nodes_and_sets_aside_plugins_that_decide_nothing():
    scores = {"a": {"Fit": 60, "Taints": 300}, "b": {"Fit": 90, "Taints": 300}}
    placed = pod(on="b", status={"conditions": [{"type": "PodScheduled", "status": "True"}]})
    answer = ExplanationView.of(explain([node("a"), node("b"), placed], "subject", scores=lambda pod: scores))
    assert (list(answer.chart().totals.items()), answer.chart().plugins) == ([("b", 390), ("a", 360)], ["Fit"])
    for shown in (repr(answer), answer._repr_html_()):
        assert "390" in shown
        assert "The same on every node: Taints 300." in shown
