"""Which variant is opened, for whom, on which cluster and as which kind of session."""

import getpass

import pytest

from grader.tests.tables import table
from schedlab.classroom.nbgrader.session import AssignmentSession
from schedlab.exam.session import TaskSession
from schedlab.session.session import Session
from schedlab.session.spec import LabSpec, seed_for
from schedlab.session.state import SessionState
from schedlab.session_factory import lab_session, latest_session, playground_session
from schedlab_clusters.errors import SchedlabError
from tests.session.labs import LAB, assigned, exam_task


def opened(home, lab=LAB, seed=None, cluster=None, student=""):
    return lab_session(home, lab, seed, cluster, student)


def set_all(monkeypatch, settings):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)


ADA = ("ada", seed_for("ada", "", LAB))
BOB_IS_SET = {"SCHEDLAB_STUDENT": "bob"}
SELF_STUDY = {
    "with nothing given it is the usual variant": ({}, {}, ("", 0)),
    "a seed is taken as it is": ({"seed": 7}, {}, ("", 7)),
    "a student's id gives the seed": ({"student": " ada "}, {}, ADA),
    "the id may come from the environment": ({}, {"SCHEDLAB_STUDENT": " ada "}, ADA),
    "a given id wins over the environment": ({"student": "ada"}, BOB_IS_SET, ADA),
    "a given seed wins over the environment, even zero": ({"seed": 0}, BOB_IS_SET, ("", 0)),
    "a hub's user name plays no part": ({}, {"JUPYTERHUB_USER": "bob"}, ("", 0)),
}


@table("given, settings, expected", SELF_STUDY)
def test_the_variant_in_self_study(home, monkeypatch, given, settings, expected):
    set_all(monkeypatch, settings)
    spec = opened(home, **given).spec
    assert (spec.student, spec.seed) == expected


STUDENTS = {
    "a given id comes first": ("ada", BOB_IS_SET | {"JUPYTERHUB_USER": "cy"}, "ada"),
    "SCHEDLAB_STUDENT comes next": ("", BOB_IS_SET | {"JUPYTERHUB_USER": "cy"}, "bob"),
    "the hub's user name comes after that": ("", {"JUPYTERHUB_USER": "cy"}, "cy"),
    "the login name comes last": ("", {}, getpass.getuser()),
}


@table("given, settings, student", STUDENTS)
def test_the_student_in_an_assignment(home, tmp_path, monkeypatch, given, settings, student):
    set_all(monkeypatch, settings)
    spec = opened(home, assigned(tmp_path), student=given).spec
    assert (spec.student, spec.assignment, spec.seed) == (student, "week1", seed_for(student, "week1", LAB))


def test_the_seeds_of_released_courses_stay_the_same():
    assert seed_for("ada", "week1", LAB) == 151782694536415


def test_an_id_gives_one_seed_however_it_is_typed():
    assert seed_for(" ZOE\u0308", "week1", LAB) == seed_for("zo\u00eb", "week1", LAB)


def test_the_scenario_is_that_of_the_chosen_variant(home):
    assert opened(home, seed=7).scenario.variant.swaps
    assert not opened(home).scenario.variant.swaps


REFUSALS = {
    "a seed with a student": ({"seed": 1, "student": "ada"}, "seed"),
    "a negative seed": ({"seed": -1}, "seed"),
    "a seed too large for a journal": ({"seed": 2**63}, "seed"),
    "an id of two lines": ({"student": "a\nb"}, "line"),
    "an id too long for a journal": ({"student": "a" * 201}, "200"),
    "an unknown cluster": ({"cluster": "minikube"}, "minikube"),
    "an unknown lab": ({"lab": "selector-mismach"}, LAB),
}


@table("given, word", REFUSALS)
def test_it_refuses(home, given, word):
    with pytest.raises(SchedlabError, match=word):
        opened(home, **given)


def test_an_assignment_refuses_a_seed(home, tmp_path):
    with pytest.raises(SchedlabError, match="seed"):
        opened(home, assigned(tmp_path), seed=1)


AFTER_SEED_7_ON_KIND = {
    "the same lab goes on with its variant and its cluster": ({}, {}, (7, "kind")),
    "another cluster keeps the variant": ({"cluster": "sim"}, {}, (7, "sim")),
    "the environment's cluster wins over the last one": ({}, {"SCHEDLAB_CLUSTER": "sim"}, (7, "sim")),
    "a seed starts afresh": ({"seed": 0}, {}, (0, "sim")),
    "a student starts afresh": ({"student": "ada"}, {}, (ADA[1], "sim")),
    "another lab starts afresh": ({"lab": "missing-toleration"}, {}, (0, "sim")),
}


@table("given, settings, expected", AFTER_SEED_7_ON_KIND)
def test_after_an_earlier_start(home, monkeypatch, given, settings, expected):
    SessionState(opened(home, seed=7, cluster="kind").spec).save(home)
    set_all(monkeypatch, settings)
    spec = opened(home, **given).spec
    assert (spec.seed, spec.cluster) == expected


def test_an_exams_variant_is_not_carried_into_self_study(home):
    exam_task(home)
    spec = opened(home).spec
    assert (spec.seed, type(spec)) == (0, LabSpec)


CLUSTERS = {
    "the simulator is the default": (None, "", "sim"),
    "the environment chooses another": (None, " Kind ", "kind"),
    "a blank setting chooses nothing": (None, " ", "sim"),
    "a given one wins over the environment": ("SIM", "kind", "sim"),
}


@table("given, setting, expected", CLUSTERS)
def test_the_cluster(home, monkeypatch, given, setting, expected):
    monkeypatch.setenv("SCHEDLAB_CLUSTER", setting)
    assert opened(home, cluster=given).backend.name == expected
    assert playground_session(home, 3, 0, given).backend.name == expected


KINDS = {
    "a lab": (lambda home, folder: opened(home), Session),
    "a lab with a student's id": (lambda home, folder: opened(home, student="ada"), Session),
    "the playground": (lambda home, folder: playground_session(home, 4, 2, None), Session),
    "an assigned lab": (lambda home, folder: opened(home, assigned(folder)), AssignmentSession),
    "an exam's task": (lambda home, folder: exam_task(home), TaskSession),
}


@table("open_it, expected", KINDS)
def test_another_process_opens_the_same_kind_of_session(home, tmp_path, open_it, expected):
    first = open_it(home, tmp_path)
    SessionState(first.spec).save(home)
    second = latest_session(home)
    assert type(first) is type(second) is expected
    assert (second.spec, second.scenario.layout) == (first.spec, first.scenario.layout)
