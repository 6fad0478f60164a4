"""Feedback shows what each step changed."""

import html

import pytest

from schedlab.classroom.grading.timeline import timeline_of
from schedlab.runner.journal import Journal
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario

from ..running import in_lab_shell, schedlab

WEB = {"resource": "deployments", "namespace": "shop", "name": "web"}


def with_pod(**spec):
    return {"spec": {"template": {"spec": spec}}}


def changes(staged, *steps, files=None):
    objects = [{"kind": "Deployment", "metadata": {"namespace": "shop", "name": "web"}} | staged]
    lines = timeline_of(Journal(lab="a", seed=0, steps=steps), objects, files or {})
    return [line.strip().removeprefix("spec.template.spec.") for line in lines if line.startswith("     ")]


def test_a_whole_list_is_shown_as_the_fields_that_differ():
    def containers(port, **more):
        return [{"name": "log", "image": "x" * 900}, {"name": "web", "probe": {"port": port}, **more}]

    steps = [
        {"do": "change", **WEB, "content": with_pod(containers=containers(80, args=["-v"]), nodeName=None)},
        {"do": "replace", **WEB, "content": with_pod(containers=containers(81))},
    ]
    assert changes(with_pod(containers=containers(8080), nodeName="n1"), *steps) == [
        "containers[web].probe.port: 8080 → 80",
        'containers[web].args: set to ["-v"]',
        'nodeName: "n1" → removed',
        "containers[web].probe.port: 80 → 81",
        'containers[web].args: ["-v"] → removed',
    ]


def test_a_nodes_file_is_shown_as_its_changed_lines():
    step = {"do": "node-files", "node": "n1", "content": {"/a": "one\n2\nthree\n", "/b": None}}
    assert changes({}, step, files={("n1", "/a"): "one\ntwo\nthree\n"}) == ["/a:", "-two", "+2", "/b: removed"]


def test_the_timeline_of_a_huge_journal_is_bounded():
    steps = [{"do": "change", **WEB, "content": {"data": {str(k): n for k in range(99)}}} for n in range(900)]
    assert len(changes({}, *steps)) <= 2400


@pytest.mark.slow
def test_feedback_has_the_total_and_the_field_that_a_real_command_changed(home, tmp_path):
    schedlab("start", "never-ready")
    in_lab_shell(load_scenario(find_lab("never-ready")).fixes()[0].text)
    schedlab("check")
    [work] = (home.folder / "work").glob("never-ready-0/*.journal.json")
    schedlab("grade", work, "--jobs=1", cwd=tmp_path)
    [page] = (html.unescape(path.read_text()) for path in tmp_path.glob("grades/feedback/*"))
    assert "never-ready: 100 of 100 points." in page
    assert "].readinessProbe.httpGet.p" in page and "terminationMessagePath" not in page
