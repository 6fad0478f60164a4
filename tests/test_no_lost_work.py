"""Work is saved, comes back, and goes only into its own lab. Where it cannot be saved, that is said at the time."""

import json
import re
import shutil
import sys

import nbformat
import pytest

from clusters.tests.sim.rig import eventually, processes_in
from schedlab.runner.journal import read_journal
from schedlab.session.stopping import stop
from schedlab.session_factory import lab_session
from schedlab_clusters.controlplane import programs
from schedlab_clusters.journal.commands import Journaling

from .jupyter import run_cells
from .running import FIX, in_lab_shell, nbgrader, run, schedlab
from .test_journal import started

LAB = "selector-mismatch"
LABEL, PATCH = FIX.strip().split("\n", 1)
START = f'from schedlab import Lab, SchedlabError\nlab = Lab.start("{LAB}")'


def apply(folder, config_maps):
    items = [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": n}, "data": {"a": a}} for n, a in config_maps
    ]
    (folder / "list.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    in_lab_shell("kubectl apply --server-side --validate=false -f list.json", cwd=folder)


@pytest.mark.slow
def test_large_and_many_writes_that_no_longer_matter_leave_a_small_journal(home, tmp_path):
    session = started(home, LAB)
    for letter in "abc":
        apply(tmp_path, [("big", letter * 900_000)])
        in_lab_shell(f"kubectl run {letter} --image=nginx")
    apply(tmp_path, [("counter", str(number)) for number in range(1200)])
    in_lab_shell(f"kubectl delete configmap big; {FIX}")
    assert "It will get 100" in schedlab("submit", "-o", tmp_path / "work.json").stdout
    assert (tmp_path / "work.json").stat().st_size < 200_000
    started(home, "missing-toleration")
    session.start()
    assert session.check().passed and session.snapshot().named("ConfigMap", "default", "counter")["data"] == {
        "a": "1199"
    }


@pytest.mark.slow
def test_a_journal_past_the_limit_is_announced_resumes_and_can_be_made_small_again(home, tmp_path):
    session = started(home, LAB)
    in_lab_shell(FIX)
    apply(tmp_path, [(f"big-{number}", "x" * 900_000) for number in range(10)])
    eventually(lambda: "is over the limit" in in_lab_shell("kubectl get nodes").stderr)
    assert "is over the limit" in schedlab("check").stderr
    assert "Your work is kept" in schedlab("submit", expect=2, cwd=tmp_path).stderr
    started(home, "missing-toleration")
    assert in_lab_shell("kubectl get nodes").stderr == ""
    assert "Left out" not in session.start() and session.check().passed
    in_lab_shell(f"kubectl delete configmap {' '.join(f'big-{number}' for number in range(10))}")
    assert "It will get 100" in schedlab("submit", cwd=tmp_path).stdout


def test_nothing_replaces_work_that_cannot_be_saved(own_home):
    schedlab("start", LAB)
    folder = own_home.folder / f"work/{LAB}-0"
    # Even root cannot write into a file.
    away = folder.rename(folder.with_name("away"))
    folder.touch()
    in_lab_shell(FIX)
    eventually(lambda: "cannot be saved" in in_lab_shell("kubectl get nodes").stderr)
    for command in (["stop"], ["start", "missing-toleration"], ["reset"], ["check"]):
        assert "cannot be saved" in schedlab(*command, expect=2).stderr
    folder.unlink()
    away.rename(folder)
    schedlab("stop")
    assert sum(step.by == "learner" for step in read_journal(folder / f"{LAB}.journal.json").steps) == 2

    schedlab("start", LAB)
    shutil.rmtree(folder)
    folder.touch()
    in_lab_shell("kubectl cordon node-01")
    assert "cannot be saved" in schedlab("stop", "--force").stderr and not processes_in(own_home.folder)


def test_the_logs_that_a_failed_start_names_are_there(own_home, tmp_path, monkeypatch):
    real = programs.ensure(lambda done, total: None).parent
    prefix = tmp_path / "cache" / real.name
    shutil.copytree(real / "conda-meta", prefix / "conda-meta")
    (prefix / "bin").mkdir()
    for program in programs.PROGRAMS:
        (prefix / "bin" / program).write_text("#!/bin/sh\necho its last words\nexit 1\n")
        (prefix / "bin" / program).chmod(0o700)
    monkeypatch.setenv("SCHEDLAB_CACHE", str(prefix.parent))
    logs = re.search("Logs: (.*)", schedlab("start", LAB, expect=2).stderr)[1]
    assert (own_home.folder / logs / "etcd.log").read_text() == "its last words\n"


@pytest.mark.parametrize("damage", [b"", b"[]", None], ids=["empty", "other", "missing"])
def test_a_damaged_baseline_is_could_not_check_and_a_start_repairs_it(home, damage):
    started(home, LAB)
    in_lab_shell(FIX)
    home.baseline.unlink() if damage is None else home.baseline.write_bytes(damage)
    assert json.loads(schedlab("check", "--json", expect=2).stdout)["outcome"] == "could-not-check"
    schedlab("start", LAB)
    schedlab("check")


def test_a_bug_of_ours_is_could_not_check_and_is_logged(home):
    started(home, LAB)
    broken = "import schedlab.runner.run as run, schedlab.cli as cli; run.grade = None; cli.main()"
    done = run([sys.executable, "-c", broken, "check", "--json"], expect=2)
    assert json.loads(done.stdout)["outcome"] == "could-not-check" and str(home.log) in done.stderr
    assert "Traceback" in home.log.read_text()


@pytest.mark.slow
def test_every_reset_can_be_undone_with_its_files(home):
    session = started(home, "fix-the-source")
    file = session.work_dir.files_folder / "preflight.py"
    assert "nothing to undo" in schedlab("reset", "--undo", expect=2).stderr

    def work(name):
        file.write_text(f"# {name}")
        in_lab_shell(f"kubectl create configmap {name}")

    def present():
        names = {each["metadata"]["name"] for each in session.snapshot().of_kind("ConfigMap")}
        return file.read_text()[:8], names & {"first", "second", "third"}

    for name in ("first", "second"):
        work(name)
        assert "reset --undo" in " ".join(schedlab("reset").stdout.split())
    # A reset with nothing to discard does not hide the one before it.
    assert "--undo" not in schedlab("reset").stdout
    work("third")
    for name in ("second", "first", "third"):
        schedlab("reset", "--undo")
        assert present() == (f"# {name}", {name})


@pytest.mark.slow
@pytest.mark.parametrize("opening", [["start", "static-pod"], ["playground"]], ids=lambda words: words[-1])
def test_a_manifest_folder_and_a_playground_come_back_too(home, opening):
    schedlab(*opening)
    make = "kubectl run mine --image=nginx"
    if opening[0] == "start":
        make += f" --dry-run=client -o yaml > {home.folder}/work/static-pod-0/static-pod-files/node-02/manifests/a.yaml"
    in_lab_shell(make)
    schedlab("reset")
    assert "mine" not in in_lab_shell("kubectl get pods").stdout
    schedlab("reset", "--undo")
    assert "mine" in in_lab_shell("kubectl get pods").stdout


@pytest.mark.slow
def test_files_follow_the_work_between_a_terminal_a_notebook_and_another_variant(home, tmp_path):
    def text(session):
        return session.work_dir.read_files(session.scenario)["preflight.py"]

    session = started(home, "fix-the-source", seed=7)
    session.start(tmp_path)
    (tmp_path / "fix-the-source-files/preflight.py").write_text("# Mine")
    usual = lab_session(home, "fix-the-source", 0, "sim")
    usual.start(tmp_path)
    assert text(usual) != "# Mine"
    session.start()
    assert session.work_dir.folder != tmp_path and text(session) == "# Mine"
    session.start(tmp_path)
    assert text(session) == "# Mine"


def test_a_journal_that_is_brought_in_while_the_lab_runs_is_taken_up_or_kept(home, tmp_path):
    session, copy = lab_session(home, LAB, 0, "sim"), tmp_path / f"{LAB}.journal.json"
    session.start(tmp_path)
    in_lab_shell(FIX)
    assert session.check().passed
    from_elsewhere = copy.read_text()
    session.reset()
    copy.write_text(from_elsewhere)
    in_lab_shell("kubectl cordon node-01")
    assert session.check().score == 0 and [kept.read_text() for kept in tmp_path.glob("*.bak")] == [from_elsewhere]
    copy.write_text(from_elsewhere)
    session.start(tmp_path)
    assert session.check().passed
    assert ["unschedulable" in kept.read_text() for kept in session.work_dir.journal.parent.glob("*.bak")] == [True]


def refused(call):
    return f"try:\n    {call}\nexcept Exception as error:\n    print(error)"


WAYS_IN = [
    "!kubectl label node control-plane stray=yes",
    "!schedlab reset",
    "!schedlab fail-node node-01",
    "!aws autoscaling describe-auto-scaling-groups",
    "from kubernetes import client, config; config.load_kube_config()\n"
    + refused("client.CoreV1Api().patch_node('control-plane', {'metadata': {'labels': {'stray': 'yes'}}})"),
    "import boto3\n" + refused("boto3.client('autoscaling').describe_auto_scaling_groups()"),
]


def assert_untouched(session, label):
    session.cluster.call(Journaling.flush)
    assert [step.title for step in read_journal(session.work_dir.journal).steps if step.by == "learner"] == [label]


def test_a_notebook_whose_first_cell_has_not_run_reaches_no_lab(home, tmp_path):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(START)]), tmp_path / "lab.ipynb")
    other = started(home, "missing-toleration")
    in_lab_shell("kubectl cordon node-01")
    assert all("first cell" in shown for shown in run_cells(*WAYS_IN, folder=tmp_path))
    assert_untouched(other, "change nodes/node-01")
    # A notebook that starts no lab is like a terminal.
    (tmp_path / "lab.ipynb").unlink()
    assert "node-01" in run_cells("!kubectl get nodes", folder=tmp_path)[0]


@pytest.mark.slow
def test_a_notebook_has_its_usual_variant_and_reaches_no_other(home, tmp_path):
    seven = started(home, LAB, seed=7)
    in_lab_shell("kubectl cordon control-plane")
    kept = refused("core.patch_node('control-plane', {'metadata': {'labels': {'stray': 'yes'}}})")
    brief, own, _, *others = run_cells(
        f"{START}\ncore = lab.core",
        "!kubectl get deployments -n payments-prod",
        f"!schedlab start {LAB} --seed 7",
        *WAYS_IN,
        kept,
        refused("lab.check()"),
        folder=tmp_path,
    )
    assert f"schedlab start {LAB} --seed 7" in brief and "payments-api" in own
    assert all(f"another variant of {LAB}" in shown for shown in others), others
    assert f"schedlab start {LAB} --seed 0" in others[-1]
    assert_untouched(seven, "change nodes/control-plane")


@pytest.mark.slow
def test_a_message_gives_the_command_that_opens_the_same_work(own_home, tmp_path):
    schedlab("assign", LAB, "--name", "ps1", "--course", tmp_path / "k8s")
    fetched = shutil.copytree(tmp_path / "k8s/source/ps1", tmp_path / "my work")
    schedlab("start", fetched / "labs/task-1", "--student", "ann")
    in_lab_shell("kubectl cordon control-plane")
    stop(own_home)
    command = re.search("schedlab start .*", schedlab("check", expect=2).stderr)[0]
    said = run(["bash", "-c", command]).stdout
    assert "Resumed" in said and "ann" in said


@pytest.mark.slow
def test_validate_runs_the_cells_on_a_copy_of_the_students_files(home, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_USER", "ann")
    schedlab("assign", "fix-the-source", "--name", "ps1", "--course", tmp_path / "k8s", "--show-names")
    fetched = shutil.copytree(tmp_path / "k8s/source/ps1", tmp_path / "ps1")
    schedlab("start", fetched / "labs/fix-the-source")
    files = fetched / "fix-the-source-files"
    (files / "preflight.py").write_text("# Edited in a terminal.")
    notebook = nbformat.read(path := fetched / "fix-the-source.ipynb", 4)
    answer = next(cell for cell in notebook.cells if "your-fix" in cell.metadata.get("tags", []))
    answer.source = f"!echo lost > fix-the-source-files/preflight.py; echo lost > {files}/deployment.yaml; touch new"
    answer.source += f"\nimport os; assert os.path.exists('new'); open({str(tmp_path / 'ran')!r}, 'w')"
    nbformat.write(notebook, path)
    schedlab("stop")
    # Beside a journal, no cell of the student's is run.
    (fetched / "fix-the-source.journal.json").unlink()

    def contents():
        return {file: file.read_bytes() for file in fetched.rglob("*") if file.is_file()}

    before = contents()
    nbgrader("validate", path, cwd=tmp_path)
    assert (tmp_path / "ran").exists() and contents() == before
