"""The manual's commands, run as they stand. test_authoring.py runs that guide's, and the kind tier that page's."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from clusters.tests.sim.rig import deployment
from schedlab.drills.faults import FAULTS
from schedlab.drills.writing import files_of

from .drills.drawing import drill_with
from .manual import PAGES, ROOT, blocks
from .running import in_lab_shell, run, schedlab


def follow(*scripts, **options):
    return run(["bash", "-ec", "".join(scripts)], **options).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_has_a_comment_that_zsh_would_take_for_arguments(page):
    assert not re.search(r"^[a-zA-Z.].* # ", "".join(blocks(page)), re.MULTILINE)


def test_the_reference_names_every_command():
    commands = re.findall(r"^  ([a-z-]+)  ", schedlab("--help").stdout.partition("Commands:")[2], re.MULTILINE)
    reference = (ROOT / "docs/reference.md").read_text()
    assert len(commands) > 20 and [name for name in commands if not re.search(f"`{name}[` ]", reference)] == []


def test_explain_prints_what_its_page_shows(monkeypatch):
    monkeypatch.setenv("COLUMNS", "110")
    command, printed = blocks("explain.md", "console")[0].split("\n", 1)
    assert schedlab(*shlex.split(command)[2:], cwd=ROOT).stdout.split() == printed.split()


@pytest.mark.slow
def test_the_page_on_containers(home, tmp_path):
    said = follow('schedlab playground\neval "$(schedlab env)"\n', *blocks("containers.md"), cwd=tmp_path)
    assert "blue\n" in said and "ndots:5" in said


@pytest.mark.slow
def test_the_learners_page(own_home, tmp_path):
    said = follow(*blocks("learners.md"), cwd=tmp_path)
    assert "FailedScheduling" in said and "100 of 100" in said and "The cluster is stopped." in said


@pytest.mark.slow
def test_the_readmes_terminal_commands_and_the_exams(home, tmp_path):
    """Nothing is fixed, so the check and the exam end with status 1."""
    terminal = (
        blocks("../README.md")[1]
        .replace(".venv", sys.prefix)
        .replace("schedlab check", "schedlab check || test $? = 1")
    )
    assert "Task 1 of 4" in follow(terminal, cwd=tmp_path)
    schedlab("exam", "finish", expect=1)
    said = follow(*blocks("exam.md"), cwd=tmp_path, expect=1)
    assert "Task 2 of 16" in said and "Not passed: 0%" in said


@pytest.mark.slow
def test_the_python_example_and_the_dump(home, tmp_path):
    assert run([sys.executable, "-c", *blocks("reference.md", "python")]).stdout.split()[-1] == "30"
    (tmp_path / "web.yaml").write_text(json.dumps(deployment("web", 1, nodeSelector={"disk": "none"})))
    in_lab_shell("kubectl create namespace shop; kubectl create deployment web -n shop --image=nginx")
    assert "fits no node" in in_lab_shell(*blocks("explain.md"), cwd=tmp_path).stdout


@pytest.mark.exhaustive
@pytest.mark.timeout(900)
def test_the_page_on_twins(home, tmp_path):
    schedlab("start", "missing-toleration")
    said = " ".join(in_lab_shell("".join(blocks("twin.md")), cwd=tmp_path).stdout.split())
    assert "repeats the dump's reasons" in said and "All verified." in said


@pytest.mark.exhaustive
@pytest.mark.timeout(900)
def test_the_instructors_page(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".jupyter").mkdir()
    (tmp_path / "exchange").mkdir()
    settings = f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\nc.CourseDirectory.course_id = 'k8s-101'\n"
    (tmp_path / ".jupyter/nbgrader_config.py").write_text(settings)
    (tmp_path / "export.csv").write_text("id\ns1234\ns5678\n")
    (course, _, student), batch = blocks("assignments.md"), blocks("gradebook.md")[0]
    hands_in = "(mkdir ../student; cd ../student; nbgrader fetch_assignment ps1; nbgrader submit ps1)"
    follow("schedlab new my-lab\n", re.sub("# Students fetch.*", hands_in, course), cwd=tmp_path)
    assert "ps1" in (tmp_path / "k8s-101/grades.csv").read_text()
    student = student.replace("missing-toleration", "student/ps1/labs/task-1")
    follow(student, f"{sys.executable} -m zipfile -c submissions.zip s1234.json\n", batch.split("\n")[0], cwd=tmp_path)
    assert re.search("s1234.*graded.*s5678.*missing", (tmp_path / "grades/gradebook.csv").read_text(), re.DOTALL)
    follow(batch.split("\n")[1], cwd=tmp_path)


def test_the_boards_commands(own_home):
    serve, *learners = blocks("workshops.md")[1].replace("0.0.0.0", "127.0.0.1 --port 0").splitlines(keepends=True)
    with subprocess.Popen(["bash", "-c", f"exec {serve}"], stdout=subprocess.PIPE, text=True) as board:
        try:
            link = [re.search(r"http\S+", board.stdout.readline())[0] for _ in range(2)][1]
            assert "hand is up" in follow(*(re.sub(r"http\S+", link, line) for line in learners))
            schedlab("leave")
        finally:
            board.terminate()


def test_the_example_of_a_fault_is_proved_in_each_form(monkeypatch):
    exec(blocks("drills.md", "python")[0], names := {})
    monkeypatch.setitem(FAULTS, "old-region", fault := names["OldRegion"]())
    for form in fault.forms:
        assert '"/spec/template/spec/' in files_of(drill_with("old-region", form))["fixes/1-edit-the-fields.sh"]


def test_the_readme_counts_the_faults():
    assert f"{len(FAULTS)} kinds of fault" in (ROOT / "README.md").read_text()
