"""Drills and tasks on the real control plane. `python -m benchmarks.drills verify` tries new seeds."""

import json
from pathlib import Path

import nbformat
import pytest

from schedlab.authoring.verify import run_attempt
from schedlab.drills.folder import write_folder
from schedlab.drills.setup import kubectl_name
from schedlab.drills.tasks import TASKS
from schedlab.drills.tasks.writing import task_files
from schedlab.drills.writing import files_of
from schedlab.scenario.attempts import Attempt
from schedlab.scenario.catalog import labs_folder
from schedlab.scenario.loading import load_scenario
from schedlab.session.session import Session
from schedlab.session.spec import LabSpec

from ..jupyter import execute, run_cells, shown
from ..running import in_lab_shell, schedlab
from .drawing import FAULTS, company_number, drill_at, drill_with


def staged(home, folder, files):
    write_folder(folder, files)
    session = Session(home, LabSpec(folder.name, folder=str(folder)))
    session.take_over()
    return session


def test_a_drill_is_resumed_hinted_and_reset_like_any_lab(home):
    started = json.loads(schedlab("drill", "--seed=5", "--level=2", "--topic=taints", "--json").stdout)
    name = "drill-2-taints-5"
    fix = load_scenario(home.drills / name).fixes()[0].text
    assert "Hint 1 of 3" in schedlab("hint").stdout and "0 of 100" in schedlab("check", expect=1).stdout
    in_lab_shell(fix)
    in_lab_shell("kubectl config set-context --current --namespace=kube-public")
    schedlab("check")
    schedlab("start", "selector-mismatch")
    assert "kube-public" not in in_lab_shell("kubectl config view").stdout
    assert "Resumed" in schedlab("start", name).stdout
    assert "namespace: kube-public" in in_lab_shell("kubectl config view").stdout
    debrief = schedlab("check").stdout
    assert "Passed" in debrief and all(FAULTS[fault].lab in debrief for fault in started["faults"])
    schedlab("reset")
    assert "kube-public" not in in_lab_shell("kubectl config view").stdout
    assert "0 of 100" in schedlab("check", expect=1).stdout


@pytest.mark.slow
def test_the_notebook_keeps_an_unfinished_drill_and_moves_on_after_a_pass(home, tmp_path):
    cells = execute(nbformat.read(labs_folder() / "drills/lab.ipynb", 4), tmp_path).cells
    assert "Not yet: 0 of 100" in next(shown(cell) for cell in cells if cell.source == "lab.check()")
    (first,) = (path.name.removesuffix(".journal.json") for path in tmp_path.glob("*.journal.json"))
    start = "from schedlab import Lab\nlab = Lab.drill()\nlab"
    fix = f"%%bash\n{load_scenario(home.drills / first).fixes()[0].text}"
    again, name, _, result, passed, _, following = run_cells(
        start, "lab.name", fix, "result = lab.check()\nresult", "result.passed", start, "lab.name", folder=tmp_path
    )
    assert "unfinished drill" in again and first in name and passed == "True" and first not in following
    assert "reset or replaced" in result


@pytest.mark.slow
def test_a_fix_in_other_words_passes_and_harm_to_a_healthy_service_scores_0(home, tmp_path):
    drill = drill_with("claim-does-not-fit", "size")
    (service,) = drill.injections[0].services
    other = next(each for each in drill.company.services if each.kind == "Deployment" and each is not service)
    claim = drill.healthy.of_kind("PersistentVolumeClaim")[0]
    claim = claim | {"metadata": claim["metadata"] | {"name": "another-claim"}}
    volumes = {
        "spec": {
            "template": {
                "spec": {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "another-claim"}}]}
            }
        }
    }
    session = staged(home, tmp_path / "drill", files_of(drill))
    script = f"""echo '{json.dumps(claim)}' | kubectl create -f -
        kubectl patch {kubectl_name(service.key)} -p '{json.dumps(volumes)}'
        kubectl delete pods -n {service.namespace} -l app={service.name}"""
    assert run_attempt(session, Attempt(Path("mine.sh"), script)) is None and session.check().passed
    run_attempt(session, Attempt(Path("mine.sh"), f"kubectl scale {kubectl_name(other.key)} --replicas=0"))
    assert session.check().score == 0


@pytest.mark.slow
def test_lifting_a_gate_from_the_pods_alone_earns_nothing(home, tmp_path):
    drill = next(
        d
        for n in range(99)
        if (d := drill_at(company_number(n), "scheduling-gate")) and d.injections[0].services[0].kind == "Deployment"
    )
    (service,) = drill.injections[0].services
    session = staged(home, tmp_path / "drill", files_of(drill))
    script = f"""kubectl get pods -n {service.namespace} -l app={service.name} -o name |
        xargs kubectl patch -n {service.namespace} --type=merge -p '{{"spec": {{"schedulingGates": null}}}}'
    """
    assert run_attempt(session, Attempt(Path("mine.sh"), script)) is None
    assert session.check().score == 0 and "schedulingGates" in session.check().results[0].message


@pytest.mark.slow
@pytest.mark.parametrize("kind", TASKS, ids=lambda kind: kind.specify.__name__)
def test_a_task_starts_at_0_and_passes_with_its_fix(kind, home, tmp_path):
    session = staged(home, tmp_path / "task", task_files(kind, 1))
    assert all(result.passed == result.is_guard for result in session.check().results)
    assert run_attempt(session, session.scenario.fixes()[0]) is None
    assert [result for result in session.check().results if not result.passed] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("fault", FAULTS)
def test_a_tempting_wrong_repair_can_be_typed_and_does_not_pass(fault, home, tmp_path):
    session = staged(home, tmp_path / "drill", files_of(drill_with(fault)))
    assert run_attempt(session, session.scenario.non_fixes()[-1]) is None
    assert not session.check().passed
