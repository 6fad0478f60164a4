"""A program that was written against a release keeps working. Additions are allowed."""

import functools
import importlib.util
import inspect
import json
import os
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import schedlab as package
from schedlab import Lab, SchedlabError, labs
from schedlab.scenario.reference import json_schema

from ..running import SCHEDLAB, in_lab_shell, run, schedlab
from . import surface
from .stored import FIRST, RELEASES, SECOND, each_stored

SURFACES = [release.read("surface.json") for release in RELEASES]
CHECKOUT = Path(__file__).resolve().parents[2]
LAB = FIRST / "labs/wrong-disk"


def assert_has_fields(value, name):
    released = {field for each in SURFACES for field in each["json"].get(name, [])}
    assert released
    assert not released - surface.shape(value), f"the JSON of {name} has lost these"


def assert_takes_the_same_calls(function, released):
    now = surface.parameters(function)
    by_name = {name: (index, kind, default) for index, (name, kind, default) in enumerate(now)}
    for index, (name, kind, default) in enumerate(released):
        place, kind_now, default_now = by_name.pop(name)
        assert default in (None, default_now), f"{name} has another default"
        assert kind_now in (kind, "POSITIONAL_OR_KEYWORD"), f"{name} is passed in another way"
        assert kind == "KEYWORD_ONLY" or place == index, f"{name} has moved"
    assert all(default or kind.startswith("VAR_") for _, kind, default in by_name.values()), "a new one is required"


@each_stored("surface.json", "commands")
def test_a_command_takes_what_it_took(name, released):
    now = surface.command(name)
    assert len(now["arguments"]) >= len(released["arguments"])
    for was, argument in zip(released["arguments"], now["arguments"], strict=False):
        assert argument["required"] <= was["required"]
        assert argument["many"] >= was["many"]
    assert not any(argument["required"] for argument in now["arguments"][len(released["arguments"]) :])
    assert set(now["flags"]) >= set(released["flags"])
    for word, flag in now["flags"].items():
        was = released["flags"].get(word)
        assert flag["required"] <= bool(was and was["required"]), f"{word} is now required"
        if was:
            assert flag["takes_value"] == was["takes_value"], word
            assert was["default"] in (None, flag["default"]), f"{word} has another default"
            assert flag["least"] is None or flag["least"] <= (was["least"] or 0), f"{word} takes less"
            assert flag["most"] is None or (was["most"] and flag["most"] >= was["most"]), f"{word} takes less"


@each_stored("surface.json", "methods")
def test_a_method_of_lab_takes_what_it_took(name, released):
    assert_takes_the_same_calls(getattr(Lab, name), released)


def test_a_scenario_and_each_check_take_the_fields_that_they_took():
    schema = json.loads(json_schema())
    checks = (part for part in schema["$defs"].values() if "check" in part.get("properties", {}))
    parts = {"scenario": schema} | {part["properties"]["check"]["const"]: part for part in checks}
    for name, is_required in SECOND.read("surface.json")["scenario"].items():
        assert set(parts[name]["properties"]) >= set(is_required), name
        assert all(is_required.get(field) for field in parts[name]["required"]), f"{name} requires more"


def test_drill_has_its_fields(own_home, tmp_path):
    assert_has_fields(json.loads(schedlab("drill", "--seed=7", "--out", tmp_path / "drill", "--json").stdout), "drill")


def test_the_package_has_its_names(home):
    assert {"Lab", "labs", "SchedlabError"} <= set(package.__all__)
    assert issubclass(SchedlabError, Exception)
    assert "selector-mismatch" in str(labs())
    assert_has_fields(labs().to_json(), "list")
    with pytest.raises(SchedlabError):
        Lab.start("no-such-lab")


def test_list_has_its_fields_and_labs(home):
    rows = surface.listed()
    assert_has_fields(rows, "list")
    assert {row["name"] for row in rows} >= {name for release in RELEASES for name in release.read("labs.json")["labs"]}


@pytest.mark.parametrize("words", ["start no-such-lab", "no-such-command", "status", "exam result", "hand"])
def test_a_mistake_exits_with_2_and_a_message_on_standard_error(own_home, words):
    done = schedlab(*words.split(), expect=2)
    assert done.stderr
    assert not done.stdout


def test_doctor_exits_with_1_when_something_is_wrong(own_home):
    own_home.folder.mkdir()
    (own_home.folder / "progress.json").write_text("damaged")
    schedlab("doctor", expect=1)


def test_an_exam_that_was_failed_exits_with_1(own_home):
    path = FIRST.restore("finished-exam", own_home.folder) / "exams/1/exam.json"
    path.write_text(path.read_text().replace('"score": 100', '"score": 0'))
    result = json.loads(schedlab("exam", "result", "--json", expect=1).stdout)
    assert (result["passed"], result["percent"]) == (False, 0)


@pytest.mark.cluster
def test_verify_exits_with_1_for_a_faulty_lab(tmp_path):
    lab = FIRST.restore("labs/wrong-disk", tmp_path / "faulty")
    for fix in lab.glob("fixes/*"):
        fix.write_text("true\n")
    schedlab("verify", lab, "--quick", "--jobs=1", expect=1)


def test_could_not_check_is_json_too(own_home):
    result = json.loads(schedlab("check", "--json", expect=2).stdout)
    assert_has_fields(result, "could-not-check")
    assert (result["outcome"], result["passed"]) == ("could-not-check", False)


def test_a_lab_from_python_and_from_the_command_line(home):
    lab = Lab.start(LAB, seed=0)
    assert lab.name == "wrong-disk"
    assert "node-01" in [node.metadata.name for node in lab.core.list_node().items]
    assert lab.apps.read_namespaced_deployment("web", "shop").spec.replicas == 2
    assert lab.batch.list_namespaced_job("shop").items == []
    result = lab.check()
    assert (bool(result), result.passed, result.score, result.max_score) == (False, False, 0, 100)
    for printed in (result.to_json(), json.loads(schedlab("check", "--json", expect=1).stdout)):
        assert_has_fields(printed, "check")
        assert printed["outcome"] == "not-yet"
        assert {check["kind"] for check in printed["checks"]} == {"goal", "guard"}

    explanation = lab.explain("deployment/web", namespace="shop")
    assert explanation.pod in str(explanation)
    assert explanation.pod in explanation._repr_html_()
    printed = json.loads(schedlab("explain", "deployment/web", "-n", "shop", "--json").stdout)
    for each in (printed, explanation.to_json()):
        assert_has_fields(each, "explain")
        assert (each["namespace"], each["node"], each["feasible"]) == ("shop", None, [])
        assert "NodeAffinity" in {found["plugin"] for node in each["nodes"] for found in node["rejections"]}
    assert all(hasattr(explanation, name) for each in SURFACES for name in each["explanation"])
    schedlab("explain", "no-such-pod", expect=2)

    # These words are the stored lab's own.
    assert "Read the events" in str(lab.hint())
    assert "kubectl patch deployment web" in str(lab.solution())
    assert "letter for letter" in str(lab.ask("letter-case", "b"))
    in_lab_shell((LAB / "fixes/1-mend-the-selector.sh").read_text())
    lab.wait()
    assert lab.check()
    assert lab.score() == 100
    assert json.loads(schedlab("check", "--json").stdout)["outcome"] == "passed"
    placed = lab.explain("deployment/web").to_json()
    assert (placed["node"], placed["feasible"]) == ("node-01", ["node-01"])
    lab.reset()
    assert lab.score() == 0

    playground = Lab.playground(nodes=2, zones=2)
    zones = {node.metadata.labels.get("topology.kubernetes.io/zone") for node in playground.core.list_node().items}
    assert len(zones - {None}) == 2
    in_lab_shell("kubectl run scored --image=nginx:1.29-alpine; kubectl wait pod scored --for=condition=Ready")
    scores = playground.explain("scored").to_json()["scores"]
    assert [type(plugins["NodeResourcesFit"]) for plugins in scores.values()] == [int, int]
    with pytest.raises(SchedlabError):
        lab.check()


def test_grade_lab_takes_what_it_took_and_returns_a_check(tmp_path):
    """In a project of its own, as a user has it. Its cluster then ends with that run."""
    (tmp_path / "test_mine.py").write_text(
        f"""
def test_mine(grade_lab):
    result = grade_lab("missing-toleration", {str(FIRST / "journals/s1234.journal.json")!r}, student="s1234")
    assert result and (result.passed, result.score, result.max_score) == (True, 100, 100)
    # It runs the student's own Python, which `schedlab grade` does not.
    result = grade_lab(lab="fix-the-source", journal={str(FIRST / "journals/fix-the-source.journal.json")!r})
    assert result.to_json()["score"] == 100
"""
    )
    run([sys.executable, "-m", "pytest", "-q", "test_mine.py"], cwd=tmp_path)


def test_the_installed_entry_points_load():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert callable(EntryPoint("schedlab", project["scripts"]["schedlab"], "console_scripts").load())
    assert hasattr(EntryPoint("schedlab", project["entry-points"]["pytest11"]["schedlab"], "").load(), "grade_lab")
    assert "hub" in project["optional-dependencies"]


def test_modules_that_installed_configuration_names_still_work(own_home, tmp_path):
    """An editable install keeps its copies of these names over a `git pull`, and users copy them to their own files."""
    script = run([sys.executable, "-c", "from schedlab.cli import main; main()", "list", "--json"])
    assert json.loads(script.stdout)
    assert hasattr(importlib.import_module("schedlab.classroom.pytest_plugin"), "grade_lab")
    server = importlib.import_module("schedlab.jupyter.server")
    for point in server._jupyter_server_extension_points():
        assert inspect.isfunction(importlib.import_module(point["module"])._load_jupyter_server_extension)
    terminal = run([sys.executable, "-P", "-m", "schedlab.jupyter.terminal", "echo", "the usual shell"], cwd=tmp_path)
    assert terminal.stdout == "the usual shell\n"
    assert "--transport" in run([sys.executable, "-m", "schedlab.jupyter.kernel", "--help"], cwd=tmp_path).stdout


def test_the_kernel_and_the_server_extension_are_installed_under_the_same_names():
    wheel = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    files = {target: CHECKOUT / source for source, target in wheel["shared-data"].items()}
    # Every stored notebook asks for a kernel of this name.
    argv = json.loads(files["share/jupyter/kernels/schedlab/kernel.json"].read_text())["argv"]
    server = json.loads(files["etc/jupyter/jupyter_server_config.d/schedlab.json"].read_text())
    for module in (argv[argv.index("-m") + 1], *server["ServerApp"]["jpserver_extensions"]):
        assert importlib.util.find_spec(module), module


def with_settings(**settings):
    return functools.partial(schedlab, env=os.environ | {f"SCHEDLAB_{key}": str(v) for key, v in settings.items()})


@pytest.mark.parametrize("name", ["CLUSTER", "IDLE_MINUTES", "START_QUEUE", "LABS", "KUBERNETES"])
def test_a_setting_is_read(own_home, tmp_path, name):
    """The message repeats the value, which nothing else could have told it."""
    value = tmp_path / "not-there" if name in ("START_QUEUE", "LABS") else "not-there"
    status = 0 if name in ("IDLE_MINUTES", "START_QUEUE") else 2
    assert "not-there" in with_settings(**{name: value})("start", "selector-mismatch", expect=status).stderr


def test_each_setting_is_still_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in CHECKOUT.glob("docs/*.md"))
    assert [name for name in SECOND.read("surface.json")["settings"] if name not in manual] == []


def test_schedlab_student_chooses_the_variant(home, tmp_path):
    with_settings(STUDENT="s1234")("start", "missing-toleration")
    schedlab("submit", "--output", tmp_path / "mine.json")
    mine, stored = json.loads((tmp_path / "mine.json").read_text()), FIRST.read("journals/s1234.journal.json")
    assert (mine["student"], mine["seed"]) == ("s1234", stored["seed"])


def test_the_cache_and_the_channel_are_the_ones_that_are_set(own_home, tmp_path, monkeypatch):
    if Path(sys.prefix, "bin/kube-apiserver").exists():
        pytest.skip("This environment has the programs, so nothing is downloaded.")
    asked = []

    class EmptyMirror(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), EmptyMirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        channel = f"http://127.0.0.1:{mirror.server_port}/mirror"
        try:
            with_settings(CACHE=tmp_path / "cache", CHANNEL=channel)("prepare", expect=2)
        finally:
            mirror.shutdown()
    assert any(path.startswith("/mirror/") for path in asked)
    assert (tmp_path / "cache").is_dir()


def test_kind_takes_the_images_that_are_set(own_home, tmp_path):
    stand_ins = tmp_path / "bin"
    stand_ins.mkdir()
    for name in ("docker", "kind"):
        (stand_ins / name).write_text('#!/bin/sh\necho "$@" >> "$CALLS"\necho \'{"MemTotal": 8000000000}\'\n')
        (stand_ins / name).chmod(0o755)
    settings = {
        # With nothing else on it, no real engine can be reached.
        "PATH": str(stand_ins),
        "CALLS": str(tmp_path / "calls"),
        "KIND_EXPERIMENTAL_PROVIDER": "docker",
        "SCHEDLAB_NODE_IMAGE": "mirror.test/node:1",
        "SCHEDLAB_IMAGES": "nginx:1.29-alpine=mirror.test/nginx:1",
    }
    run([*SCHEDLAB, "prepare", "--cluster", "kind"], env=os.environ | settings)
    assert {"mirror.test/node:1", "mirror.test/nginx:1"} <= set((tmp_path / "calls").read_text().split())
