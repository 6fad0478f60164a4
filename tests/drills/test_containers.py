"""Faults that show after a pod has its node, with no cluster."""

import random
from pathlib import Path

import pytest

from schedlab.drills.chance import Chance
from schedlab.drills.company.intents import COMMAND
from schedlab.drills.faults import FAULTS
from schedlab.drills.folder import write_folder
from schedlab.drills.generator import draw_injections, generate
from schedlab.drills.writing import files_of
from schedlab.exam.fresh_paper import draw_fresh
from schedlab.practice.choosing import choose_recipe
from schedlab.scenario.loading import load_scenario
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.templates import template_of
from schedlab_clusters.kube.workload import KINDS as WORKLOAD_KINDS
from schedlab_clusters.model.admission.pod_security import breaches

from .drawing import Trial, company_number, drill_with


def injections_of(fault, companies=200):
    drawn = (draw_injections(company_number(number), [fault], Chance(number)) for number in range(companies))
    return (injections[0] for injections in drawn if injections)


def test_pod_security_refuses_no_pod_of_another_fault():
    """Its debrief would name a cause that the learner never saw."""
    hardened = [n for n in range(200) if any(service.is_hardened for service in company_number(n).services)]
    refusing = set()
    for company in map(company_number, hardened):
        (namespace,) = (service.namespace for service in company.services if service.is_hardened)
        for fault in FAULTS.values():
            for injection in draw_injections(company, [fault], Chance(company.key)):
                held = (obj for obj in injection.alone.of_kind(*WORKLOAD_KINDS) if Key.of(obj).namespace == namespace)
                if any(any(breaches(template_of(obj))) for obj in held):
                    refusing.add(fault.name)
    assert refusing == {"pod-security-refuses"}


def score_after(fault, form, change):
    """The change is made to the broken template, in place of the repair."""
    drill = drill_with(fault, form)
    (service,), setup = drill.injections[0].services, drill.broken.copy()
    pod = setup.objects[service.key]["spec"]["template"]["spec"]
    change(pod, pod["containers"][0], service)
    return Trial(drill).after(setup).score


@pytest.mark.parametrize(("delay", "failures", "score"), [(10, 2, 100), (0, 5, 100), (0, 50, 0), (3600, 2, 0)])
def test_a_liveness_probe_may_wait_for_a_slow_start_but_not_much_longer(delay, failures, score):
    def change(pod, main, service):
        main["livenessProbe"] |= {"initialDelaySeconds": delay, "failureThreshold": failures}

    assert score_after("slow-start-killed", "no-startup-probe", change) == score


@pytest.mark.parametrize(("times", "score"), [(1, 100), (2, 100), (3, 0)])
def test_a_memory_limit_may_be_any_that_the_runbook_allows(times, score):
    def change(pod, main, service):
        main["resources"]["requests"]["memory"] = f"{service.memory}Mi"
        main["resources"]["limits"]["memory"] = f"{service.memory * times}Mi"

    assert score_after("memory-limit-too-low", "older-size", change) == score


def test_a_command_may_be_split_into_command_and_args():
    def change(pod, main, service):
        main |= {"command": list(COMMAND[:1]), "args": list(COMMAND[1:])}

    assert score_after("command-not-found", "one-word", change) == 100


@pytest.mark.parametrize(("volume", "by_file", "score"), [("settings", 0, 100), ("settings", 1, 100), ("empty", 0, 0)])
def test_a_file_may_be_mounted_alone_or_with_its_folder_but_must_be_the_teams(volume, by_file, score):
    def change(pod, main, service):
        file = service.program.file
        place = {"mountPath": file.path, "subPath": file.name} if by_file else {"mountPath": file.folder}
        pod["volumes"].append({"name": "empty", "emptyDir": {}})
        main["volumeMounts"] = [{"name": volume, **place}]

    assert score_after("file-not-mounted", "no-mount", change) == score


@pytest.mark.parametrize(("is_read_only", "score"), [(True, 100), (False, 0)])
def test_the_user_may_be_the_containers_own_but_the_root_filesystem_stays_read_only(is_read_only, score):
    def change(pod, main, service):
        main["securityContext"] |= {"runAsUser": 1000, "readOnlyRootFilesystem": is_read_only}

    assert score_after("runs-as-root", "no-user", change) == score


def test_a_fault_says_whether_it_needs_the_simulator_and_so_does_its_drill(tmp_path):
    for fault in FAULTS.values():
        assert any(injections_of(fault)), fault.name
        assert all(each.company.needs_simulator for each in injections_of(fault)) == fault.needs_simulator, fault.name
    write_folder(tmp_path, files_of(drill_with("memory-limit-too-low")))
    assert load_scenario(tmp_path).simulator_only


@pytest.mark.parametrize(("cluster", "needs"), [("sim", {True, False}), ("kind", {False})])
def test_practice_chooses_only_what_the_cluster_can_run(own_home, cluster, needs):
    chance = random.Random(0)
    recipes = [choose_recipe(own_home, "maintenance", 1, None, chance, cluster) for _ in range(8)]
    assert {generate(recipe).company.needs_simulator for recipe in recipes} == needs


def test_an_exam_on_real_nodes_has_no_task_that_needs_the_simulator(own_home):
    def reasons(**options):
        return [load_scenario(Path(task.folder)).simulator_only for task in draw_fresh(own_home, 8, 1, **options)]

    assert any(reasons()) and not any(reasons(real_nodes=True))
